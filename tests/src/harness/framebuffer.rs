//! Reads the pixels of the virtual screen.

use std::{fs::File, os::unix::fs::FileExt, path::Path};

const WIDTH: usize = 1280;
const HEIGHT: usize = 800;
/// The number of pixel rows at the top that the panel may cover.
const PANEL_HEIGHT: usize = 40;

/// The file in which Xvfb keeps the screen, at 4 bytes per pixel.
pub struct Framebuffer {
    file: File,
    row_buffer: Vec<u8>,
}

impl Framebuffer {
    pub(super) fn open(directory: &Path) -> Self {
        Self {
            file: File::open(directory.join("Xvfb_screen0")).unwrap(),
            row_buffer: vec![0; WIDTH * 4],
        }
    }

    /// Samples the centre of the screen, where the main window shows its list and no clock or
    /// caret.
    pub fn sample_center(&mut self) -> Vec<u8> {
        let mut sample = Vec::new();
        for y in (260..640).step_by(7) {
            sample.extend(&self.read_row(y)[380 * 4..780 * 4]);
        }
        sample
    }

    /// Returns the green channel of the pixel at `x`, `y`.
    pub fn read_green_level(&mut self, [x, y]: [usize; 2]) -> u8 {
        self.read_row(y)[x * 4 + 1]
    }

    fn read_row(&mut self, y: usize) -> &[u8] {
        let header_size = self.file.metadata().unwrap().len() as usize - WIDTH * HEIGHT * 4;
        self.file
            .read_exact_at(&mut self.row_buffer, (header_size + y * WIDTH * 4) as u64)
            .unwrap();
        &self.row_buffer
    }

    /// Returns whether a row has more than 10 light-to-dark edges, which only text has. The desktop
    /// background is black.
    pub fn has_text(&mut self) -> bool {
        (PANEL_HEIGHT..HEIGHT).step_by(5).any(|y| {
            let green = self.read_row(y).iter().skip(1).step_by(4);
            green
                .clone()
                .zip(green.skip(1))
                .filter(|&(&left, &right)| left >= 160 && right < 160)
                .count()
                > 10
        })
    }
}
