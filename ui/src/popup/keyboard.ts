// Classifies keyboard events, and formats shortcuts for display.

const IS_MACOS = navigator.userAgent.includes("Mac");
const UNSHIFTED_SHORTCUT_KEYS = ["Enter", "PageUp", "PageDown"];

/**
 * Returns the shortcut key of `event`: one of `UNSHIFTED_SHORTCUT_KEYS` or an upper-case letter.
 * Returns `null` for ordinary typing and for auto-repeat.
 */
export function parseShortcut(event: KeyboardEvent): string | null {
  const hasPrimaryModifier = IS_MACOS ? event.metaKey : event.ctrlKey;
  if (!hasPrimaryModifier || event.altKey || event.repeat || event.isComposing) {
    return null;
  }
  if (!event.shiftKey) {
    return UNSHIFTED_SHORTCUT_KEYS.includes(event.key) ? event.key : null;
  }
  if (/^[a-z]$/i.test(event.key)) {
    return event.key.toUpperCase();
  }
  // On a layout without Latin letters, use the letter of the physical key.
  return /^Key([A-Z])$/.exec(event.code)?.[1] ?? null;
}

/**
 * Whether the `keyup` event ends the shortcut that was pressed on the key `code`. macOS sends no
 * `keyup` for a key that is released while Cmd is down.
 */
export function isShortcutRelease(event: KeyboardEvent, code: string): boolean {
  return event.code === code || (IS_MACOS && event.key === "Meta");
}

/** Returns `shortcutKey` with its modifiers, such as `Ctrl+Shift+D`. */
export function formatShortcut(shortcutKey: string): string {
  const primaryModifier = IS_MACOS ? "⌘" : "Ctrl+";
  const shiftModifier = IS_MACOS ? "⇧" : "Shift+";
  const isLetter = shortcutKey.length === 1;
  return primaryModifier + (isLetter ? shiftModifier : "") + shortcutKey;
}

export function isTextField(target: EventTarget | null): boolean {
  return matchesSelector(target, 'textarea, input[type="text"]');
}

/** Whether `event` is Space or Enter on a button that decides. A decision requires a modifier. */
export function isDecisionButtonActivation(event: KeyboardEvent): boolean {
  const isOnDecisionButton = matchesSelector(event.target, "[data-decision-button]");
  return isOnDecisionButton && [" ", "Enter"].includes(event.key);
}

/** Whether `event` types a character while the card's read-only content has the focus. */
export function isTypingOnContent(event: KeyboardEvent): boolean {
  return event.key.length === 1 && matchesSelector(event.target, "[data-focus-target]");
}

function matchesSelector(target: EventTarget | null, selector: string): boolean {
  return target instanceof Element && target.matches(selector);
}
