import type { LineKind } from "./types";

/** The prefix of each kind of diff line, so that colour is not the only indicator. */
export const DIFF_PREFIXES: Record<LineKind, string> = {
  added: "+ ",
  removed: "− ",
  same: "  ",
  gap: "… ",
};
