<script lang="ts">
  import { untrack } from "svelte";
  import { clearHistory } from "../lib/api";
  import { t } from "../lib/i18n";
  import Menu from "../lib/Menu.svelte";
  import type { MenuItem } from "../lib/menuItems";
  import { trackDependencies } from "../lib/reactivity";
  import { formatDuration, formatTimestamp } from "../lib/time";
  import type { HistoryEntry, HistoryOutcome, WindowView } from "../lib/types";
  import { HistorySearch } from "./historySearch.svelte";
  import { recordError } from "./lastError.svelte";
  import ListRow from "./ListRow.svelte";
  import PageLayout, { type EmptyState } from "./PageLayout.svelte";

  interface OutcomeFilter {
    label: string;
    outcomes: HistoryOutcome[];
  }

  interface ProjectFilter {
    label: string;
    directory: string | null;
  }

  const { view }: { view: WindowView } = $props();

  const INITIAL_LIMIT = 50;
  const ANY_PROJECT: ProjectFilter = { label: t("history-any-project"), directory: null };
  const ANY_OUTCOME: OutcomeFilter = { label: t("history-any-outcome"), outcomes: [] };
  const OUTCOME_FILTERS: OutcomeFilter[] = [
    ANY_OUTCOME,
    { label: formatOutcome("allowed"), outcomes: ["allowed"] },
    { label: formatOutcome("denied"), outcomes: ["denied", "deny_sent"] },
    { label: formatOutcome("terminal"), outcomes: ["terminal"] },
    { label: formatOutcome("dropped"), outcomes: ["dropped"] },
    { label: formatOutcome("finished"), outcomes: ["finished"] },
    { label: formatOutcome("failed"), outcomes: ["failed"] },
  ];

  let searchText: string = $state("");
  let outcomeFilter: OutcomeFilter = $state.raw(ANY_OUTCOME);
  let projectFilter: ProjectFilter = $state.raw(ANY_PROJECT);
  let isConfirmingClear: boolean = $state(false);

  const filter = $derived({
    text: searchText,
    outcomes: outcomeFilter.outcomes,
    directory: projectFilter.directory,
  });
  // "Show more" overrides this value, and a change of `filter` resets it.
  let limit: number = $derived.by(() => {
    trackDependencies(filter);
    return INITIAL_LIMIT;
  });
  const historyRevision = $derived(view.app_state.history_revision);
  const retentionDays = $derived(view.options.history_days);
  const search = new HistorySearch(() => retentionDays);

  $effect(() => {
    trackDependencies(historyRevision);
    const query = { ...filter, limit };
    untrack(() => search.submitQuery(query));
  });

  function formatOutcome(outcome: HistoryOutcome): string {
    return t("history-outcome", { outcome });
  }

  function formatEntryDuration({ milliseconds, tool }: HistoryEntry): string | null {
    if (milliseconds === null) {
      return null;
    }
    const time = formatDuration(milliseconds / 1000);
    return tool === null ? t("history-took", { time }) : t("history-waited", { time });
  }

  /** Lists the current projects and those in the search results, once per directory. */
  function getProjectItems(): MenuItem[] {
    const entries = search.entries ?? [];
    const namesByDirectory = new Map([
      ...view.projects.map((project) => [project.directory, project.name] as const),
      ...entries.map((entry) => [entry.folder, entry.project] as const),
    ]);
    const filters = [...namesByDirectory].map(([directory, label]) => ({ label, directory }));
    filters.sort((left, right) => left.label.localeCompare(right.label));
    return [ANY_PROJECT, ...filters].map((option) => ({
      label: option.label,
      run: () => (projectFilter = option),
    }));
  }

  function getOutcomeItems(): MenuItem[] {
    return OUTCOME_FILTERS.map((option) => ({
      label: option.label,
      run: () => (outcomeFilter = option),
    }));
  }

  function getEmptyState(): EmptyState | null {
    if (search.error) {
      return { heading: t("history-unreadable"), hint: search.error };
    }
    if (search.entries === null || search.entries.length > 0) {
      return null;
    }
    const isFiltered =
      searchText.trim() !== "" || outcomeFilter !== ANY_OUTCOME || projectFilter !== ANY_PROJECT;
    if (isFiltered) {
      return { heading: t("search-none"), hint: t("search-none-hint") };
    }
    if (!view.options.history) {
      return { heading: t("history-off"), hint: t("history-off-hint") };
    }
    return { heading: t("history-none"), hint: t("history-none-hint", { days: retentionDays }) };
  }

  async function confirmClear(): Promise<void> {
    await recordError(clearHistory());
    isConfirmingClear = false;
  }
</script>

<PageLayout title={t("history")} emptyState={getEmptyState()}>
  {#snippet toolbar()}
    {#if isConfirmingClear}
      <button onclick={() => (isConfirmingClear = false)}>{t("window-cancel")}</button>
      <button class="destructive" onclick={confirmClear}>{t("history-clear")}</button>
    {:else}
      <button onclick={() => (isConfirmingClear = true)}>{t("history-clear-prompt")}</button>
    {/if}
  {/snippet}
  {#snippet filterBar()}
    <input type="text" aria-label={t("search")} placeholder={t("search")} bind:value={searchText} />
    <Menu label={projectFilter.label} getItems={getProjectItems} />
    <Menu label={outcomeFilter.label} getItems={getOutcomeItems} />
  {/snippet}
  <ul>
    {#each search.entries ?? [] as entry (entry.id)}
      <ListRow
        directory={entry.folder}
        projectName={entry.project}
        details={[entry.branch, formatTimestamp(entry.time), formatEntryDuration(entry)]}
        text={entry.text}
        isCode={entry.tool === "Bash" || entry.tool === "PowerShell"}
        isMultiline
      >
        <p
          class={["outcome", entry.outcome]}
          title={entry.outcome === "deny_sent" ? t("history-deny-sent-hint") : null}
        >
          {formatOutcome(entry.outcome)}
        </p>
      </ListRow>
    {/each}
  </ul>
  {#if search.entries?.length === limit}
    <button class="show-more" onclick={() => (limit *= 2)}>{t("history-more")}</button>
  {/if}
</PageLayout>

<style>
  .outcome {
    padding: 1px 9px;
    border-radius: 11px;
    background: var(--color-surface);
    color: var(--color-text-secondary);
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
  }

  .allowed {
    background: var(--color-success-background);
    color: var(--color-syntax-string);
  }

  .waiting,
  .deny_sent {
    background: var(--color-warning-background);
    color: var(--color-warning);
  }

  .denied,
  .failed,
  .destructive {
    background: var(--color-error-background);
    color: var(--color-error);
  }

  .show-more {
    display: block;
    margin: 12px auto 0;
  }
</style>
