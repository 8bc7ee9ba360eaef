// Scrolls a card to the first change of its diff.

/** The spans that highlight a difference. `.comment` is the note on a missing line break. */
const HIGHLIGHT_SELECTOR = ".changed, .changed_invisible, .changed_space, .changed_tab, .comment";
/** The height of three lines: the start of the change and what follows it. */
const MIN_VISIBLE_PX = 57;
const USER_INPUT_EVENTS = ["wheel", "pointerdown", "click", "keydown"];

function findFirstChange(diff: HTMLElement, viewport: Element): Element | null {
  const line = diff.querySelector(".added, .removed");
  if (!line) {
    return null;
  }
  const highlight = line.querySelector(HIGHLIGHT_SELECTOR);
  const addedLine = diff.querySelector(".added");
  // If a long line and its replacement do not both fit, prefer the replacement.
  const isLongLine = line.clientHeight > viewport.clientHeight / 2;
  if (isLongLine && (!highlight || line.nextElementSibling === addedLine)) {
    return addedLine?.querySelector(HIGHLIGHT_SELECTOR) ?? highlight ?? line;
  }
  return highlight ?? line;
}

function scrollToFirstChange(diff: HTMLElement, viewport: Element): void {
  const change = findFirstChange(diff, viewport);
  if (!change) {
    return;
  }
  const viewportTop = viewport.getBoundingClientRect().top;
  const offset = change.getBoundingClientRect().top - viewportTop + viewport.scrollTop;
  const isVisibleFromTop = offset + MIN_VISIBLE_PX <= viewport.clientHeight;
  viewport.scrollTop = isVisibleFromTop ? 0 : offset - viewport.clientHeight / 3;
}

/**
 * A Svelte attachment for `diff`. The window is sized only after the card is mounted, so this
 * scrolls again after each resize, until the user's first input.
 */
export function keepFirstChangeVisible(diff: HTMLElement): (() => void) | undefined {
  const viewport = diff.closest(".viewport");
  if (!viewport) {
    return;
  }
  const observer = new ResizeObserver(() => scrollToFirstChange(diff, viewport));
  observer.observe(viewport);
  observer.observe(diff);
  const controller = new AbortController();

  function stopObserving(): void {
    observer.disconnect();
    controller.abort();
  }

  const options = { capture: true, passive: true, signal: controller.signal };
  for (const eventName of USER_INPUT_EVENTS) {
    window.addEventListener(eventName, stopObserving, options);
  }
  return stopObserving;
}
