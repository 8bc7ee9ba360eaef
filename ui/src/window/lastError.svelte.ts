import { changeConfig } from "../lib/api";
import type { ConfigChange } from "../lib/types";

/** The error of the user's last action. The window displays it above every page. */
export const lastError: { message: string | null } = $state({ message: null });

/** Waits for `result` and sets or clears `lastError`. Resolves to whether it succeeded. */
export async function recordError(result: Promise<unknown>): Promise<boolean> {
  try {
    await result;
    lastError.message = null;
    return true;
  } catch (error) {
    lastError.message = String(error);
    return false;
  }
}

/** Resolves to whether `change` was saved, and otherwise sets `lastError`. */
export function saveConfigChange(change: ConfigChange): Promise<boolean> {
  return recordError(changeConfig(change));
}
