import { t } from "./i18n";
import { formatDuration, getExpiryAfter, SECONDS_PER_HOUR } from "./time";
import type { Mute } from "./types";

export interface MenuItem {
  label: string;
  run: () => unknown;
}

/** Returns the items of a project's mute menu. Each calls `applyMute` with its setting. */
export function getMuteItems(applyMute: (mute: Mute) => unknown): MenuItem[] {
  return [
    {
      label: t("mute-for", { time: formatDuration(SECONDS_PER_HOUR) }),
      run: () => applyMute({ all: getExpiryAfter(SECONDS_PER_HOUR) }),
    },
    { label: t("mute-indefinitely"), run: () => applyMute({ all: "never" }) },
    { label: t("mute-finished"), run: () => applyMute({ finished: "never" }) },
  ];
}
