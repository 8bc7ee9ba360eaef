// Decides whether a click or a shortcut on a card is accepted. No other module does.
import { reportCardRendered } from "../lib/api";
import { pointerTracker } from "./pointer";

/**
 * Added to the guard time. The app starts its own timer when it receives `reportCardRendered`, and
 * refuses an answer that is early by that timer.
 */
const GUARD_MARGIN_MS = 20;
/** The app abstains from its requests when the page has missed several heartbeats. */
const HEARTBEAT_INTERVAL_MS = 2000;

export class InputGuard {
  /** Whether the card has been on screen, unchanged, for `guardMs`. */
  isAcceptingInput: boolean = $state(false);
  /** Whether the last press was ignored because the pointer had not moved to its control. */
  isPointerStationary: boolean = $state(false);
  #isPressAccepted = false;
  /** Incremented to cancel a `restart` that is in progress. */
  #generation = 0;
  readonly #requestId: number;
  readonly #guardMs: number;

  constructor(requestId: number, guardMs: number) {
    this.#requestId = requestId;
    this.#guardMs = guardMs;
    pointerTracker.requireMove();
  }

  /**
   * Ignores input until the card has been on screen for `guardMs`, then sends heartbeats until the
   * next `restart` or `stop`. Call when the card appears or changes.
   */
  async restart(): Promise<void> {
    this.#generation += 1;
    const generation = this.#generation;
    this.isAcceptingInput = false;
    this.#isPressAccepted = false;
    // Animation frames run only while the window is visible.
    await waitForFrame();
    await waitForFrame();
    if (generation !== this.#generation) {
      return;
    }
    await reportCardRendered(this.#requestId);
    await sleep(this.#guardMs + GUARD_MARGIN_MS);
    while (generation === this.#generation) {
      this.isAcceptingInput = true;
      await sleep(HEARTBEAT_INTERVAL_MS);
      if (generation === this.#generation) {
        await reportCardRendered(this.#requestId);
      }
    }
  }

  stop(): void {
    this.#generation += 1;
  }

  /** Call for every `mousedown`. Returns whether the pointer has moved to the target. */
  recordPress(event: MouseEvent): boolean {
    const control = findControl(event);
    const hasMovedToControl = pointerTracker.hasMovedTo(control, this.#guardMs);
    const needsMove = !hasMovedToControl && !control?.matches("[data-disclosure]");
    this.#isPressAccepted = this.isAcceptingInput && !needsMove;
    this.isPointerStationary = needsMove && control !== null && !isUnguarded(control);
    return hasMovedToControl;
  }

  /** Call for every `click`, in the capture phase. Cancels a click that is not accepted. */
  filterClick(event: MouseEvent): void {
    const control = findControl(event);
    if (control === null) {
      return;
    }
    // A click from the keyboard or from assistive technology has no `mousedown`.
    const hasNoPress = event.detail === 0;
    const isAccepted = this.isAcceptingInput && (hasNoPress || this.#isPressAccepted);
    if (isAccepted || isUnguarded(control)) {
      // The click may close a menu or move the buttons, and put another control under the pointer.
      pointerTracker.requireMove(control);
    } else {
      event.preventDefault();
      event.stopPropagation();
    }
  }
}

/** Returns the button or label that contains the event's target. */
export function findControl({ target }: Event): Element | null {
  return target instanceof Element ? target.closest("button, label") : null;
}

/** `data-unguarded` marks a control that only scrolls, expands or switches cards. */
function isUnguarded(control: Element): boolean {
  return control.matches("[data-unguarded]");
}

function waitForFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}

function sleep(durationMs: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, durationMs));
}
