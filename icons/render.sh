#!/bin/sh
# Renders the committed images from the SVG sources. Needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")"
for source in tray-*.svg; do rsvg-convert -w 64 -h 64 "$source" -o "${source%.svg}.png"; done
for size in 48 128 256 512; do rsvg-convert -w $size -h $size icon.svg -o "${size}x$size.png"; done
convert 128x128.png -define icon:auto-resize=64,48,32,16 icon.ico
