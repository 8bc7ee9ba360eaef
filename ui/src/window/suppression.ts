// Formats the pause and mute states.
import { t } from "../lib/i18n";
import { formatTimestamp } from "../lib/time";
import type { Expiry, ProjectSettings } from "../lib/types";

/** Returns `label` with the end time, such as "muted until 18:00", if `expiry` has one. */
export function appendExpiry(label: string, expiry: Expiry): string {
  if (expiry === "never") {
    return label;
  }
  return t("suppression-until", { subject: label, time: formatTimestamp(expiry.time) });
}

/** Returns `null` if the project is not muted. */
export function formatMuteState(settings: ProjectSettings): string | null {
  if (settings.mute) {
    return appendExpiry(t("suppression-muted"), settings.mute);
  }
  if (settings.mute_finished) {
    return appendExpiry(t("suppression-finished"), settings.mute_finished);
  }
  return null;
}
