import { searchHistory } from "../lib/api";
import type { HistoryEntry, HistoryQuery } from "../lib/types";

/** Runs one history search at a time. Of the queries submitted meanwhile, only the last runs. */
export class HistorySearch {
  /** `null` until the first search has succeeded. */
  entries: HistoryEntry[] | null = $state.raw(null);
  error: string | null = $state(null);
  #nextQuery: HistoryQuery | null = null;
  #isRunning = false;
  readonly #getRetentionDays: () => number;

  constructor(getRetentionDays: () => number) {
    this.#getRetentionDays = getRetentionDays;
  }

  async submitQuery(query: HistoryQuery): Promise<void> {
    this.#nextQuery = query;
    if (this.#isRunning) {
      return;
    }
    this.#isRunning = true;
    while (this.#nextQuery) {
      const currentQuery = this.#nextQuery;
      this.#nextQuery = null;
      await this.#runQuery(currentQuery);
    }
    this.#isRunning = false;
  }

  async #runQuery(query: HistoryQuery): Promise<void> {
    try {
      this.entries = await searchHistory(query, this.#getRetentionDays());
      this.error = null;
    } catch (error) {
      this.error = String(error);
    }
  }
}
