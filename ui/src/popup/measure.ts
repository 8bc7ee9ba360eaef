// Measures a card and requests a window of that size.
import { resizePopup } from "../lib/api";

export function resizePopupToCard(cardElement: HTMLElement, isExpanded: boolean): void {
  // The card's height is normally that of the window, and a hidden window has no size yet.
  cardElement.style.height = "auto";
  const height = cardElement.offsetHeight;
  let minHeight = height;
  for (const scrollArea of cardElement.querySelectorAll<HTMLElement>("[data-min-height]")) {
    const areaMinHeight = applyMinHeight(scrollArea);
    minHeight -= scrollArea.offsetHeight - areaMinHeight;
  }
  resizePopup({ width: cardElement.offsetWidth, height, minHeight, isExpanded });
  cardElement.style.height = "";
}

/**
 * Stops the layout from shrinking `scrollArea` below its `data-min-height`, or below its full
 * height if that is smaller. Returns that limit in pixels.
 */
function applyMinHeight(scrollArea: HTMLElement): number {
  const minHeight = Math.min(scrollArea.offsetHeight, Number(scrollArea.dataset.minHeight));
  scrollArea.style.minHeight = `min(${minHeight}px, 30vh)`;
  return minHeight;
}
