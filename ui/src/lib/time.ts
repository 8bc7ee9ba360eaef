import { t } from "./i18n";
import type { Expiry } from "./types";

export const SECONDS_PER_MINUTE = 60;
export const SECONDS_PER_HOUR = 3600;
const SECONDS_PER_DAY = 86400;

// The webview's default locale has the user's choice of a 12-hour or 24-hour clock.
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE_FORMAT = new Intl.DateTimeFormat(document.documentElement.lang, {
  day: "numeric",
  month: "short",
});

export function getUnixSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

export function getExpiryAfter(seconds: number): Expiry {
  return { time: getUnixSeconds() + seconds };
}

/** Omits the seconds from one minute up, so that a list of durations does not keep changing. */
export function formatDuration(seconds: number): string {
  if (seconds < SECONDS_PER_MINUTE) {
    return t("time-seconds", { seconds: Math.max(1, Math.round(seconds)) });
  }
  const minutes = Math.floor((seconds % SECONDS_PER_HOUR) / SECONDS_PER_MINUTE);
  if (seconds < SECONDS_PER_HOUR) {
    return t("time-minutes", { minutes, seconds: 0 });
  }
  if (seconds < 2 * SECONDS_PER_DAY) {
    return t("time-hours", { hours: Math.floor(seconds / SECONDS_PER_HOUR), minutes });
  }
  return t("time-days", { days: Math.floor(seconds / SECONDS_PER_DAY) });
}

/** Returns the local time of `unixSeconds`, preceded by the date unless that is today. */
export function formatTimestamp(unixSeconds: number): string {
  const date = new Date(unixSeconds * 1000);
  const time = TIME_FORMAT.format(date);
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? time : `${DATE_FORMAT.format(date)}, ${time}`;
}
