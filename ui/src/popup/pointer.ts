// Decides whether a click was aimed at the control that is now under the pointer.

/** Clicking alone moves the pointer by less than this distance. */
const MIN_TRAVEL_PX = 4;
/**
 * A pointer has entered from outside if its first position is within this distance of an edge,
 * plus twice the length of its first step.
 */
const EDGE_TOLERANCE_PX = 2;
/**
 * Moves are ignored for this long after a resize, which on Wayland shifts the coordinates of a
 * stationary pointer.
 */
const RESIZE_SETTLE_MS = 100;

interface Point {
  x: number;
  y: number;
}

/** The first `mousemove` after the pointer entered the page or the page was uncovered. */
interface PointerEntry {
  time: number;
  edgeDistance: number;
  isFirstStepPending: boolean;
}

class PointerTracker {
  #position: Point | null = null;
  /** The position from which travel is measured. */
  #anchor: Point | null = null;
  #hasMoved = false;
  #entry: PointerEntry | null = null;
  #hasEnteredFromOutside = false;
  #resizeTime = -Infinity;
  /** The control that was clicked last, which may be clicked again without a move. */
  #lastControl: Element | null = null;

  constructor() {
    const passiveCapture = { capture: true, passive: true };
    addEventListener("mousemove", (event) => this.#recordMove(event), true);
    addEventListener("wheel", () => (this.#hasMoved = true), passiveCapture);
    addEventListener("resize", () => (this.#resizeTime = performance.now()));
    document.documentElement.addEventListener("mouseleave", () => this.reset());
    // Touch input has no stationary pointer, so every tap is aimed.
    addEventListener("touchstart", () => this.#recordEntryFromOutside(), passiveCapture);
    // The app dispatches these two on Linux, where the webview reports no crossing from or to an
    // overlapping window.
    addEventListener("pointercrossing", () => this.reset());
    addEventListener("pointermovedin", () => this.#recordEntryFromOutside());
  }

  /** Clears the pointer's state. Call when it is no longer over the page. */
  reset(): void {
    this.#position = null;
    this.#entry = null;
    this.#hasEnteredFromOutside = false;
    this.requireMove();
  }

  /** Call when another control may now be under the pointer. `clickedControl` stays clickable. */
  requireMove(clickedControl: Element | null = null): void {
    this.#anchor = this.#position;
    this.#hasMoved = false;
    this.#lastControl = clickedControl;
  }

  /** Whether a press on `control` is aimed. An uncovered page ignores presses for `guardMs`. */
  hasMovedTo(control: Element | null, guardMs: number): boolean {
    if (control !== null && control === this.#lastControl) {
      return true;
    }
    const hasGuardElapsed = this.#entry !== null && performance.now() >= this.#entry.time + guardMs;
    return this.#hasMoved && (this.#hasEnteredFromOutside || hasGuardElapsed);
  }

  #recordEntryFromOutside(): void {
    this.#hasMoved = true;
    this.#hasEnteredFromOutside = true;
  }

  #recordMove({ screenX, screenY, clientX, clientY }: MouseEvent): void {
    const position = { x: screenX, y: screenY };
    const previousPosition = this.#position;
    this.#position = position;
    if (this.#entry === null) {
      const edgeDistance = Math.min(clientX, clientY, innerWidth - clientX, innerHeight - clientY);
      this.#entry = { time: performance.now(), edgeDistance, isFirstStepPending: true };
    }
    const isResizing = performance.now() < this.#resizeTime + RESIZE_SETTLE_MS;
    if (previousPosition === null || this.#anchor === null || isResizing) {
      this.#anchor = position;
      return;
    }
    const stepDistance = getDistance(previousPosition, position);
    if (stepDistance > 0 && this.#entry.isFirstStepPending) {
      this.#entry.isFirstStepPending = false;
      if (this.#entry.edgeDistance <= 2 * stepDistance + EDGE_TOLERANCE_PX) {
        this.#hasEnteredFromOutside = true;
      }
    }
    if (getDistance(this.#anchor, position) >= MIN_TRAVEL_PX) {
      this.#hasMoved = true;
    }
  }
}

function getDistance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** One tracker for the page, because the pointer's state carries over from card to card. */
export const pointerTracker = new PointerTracker();
