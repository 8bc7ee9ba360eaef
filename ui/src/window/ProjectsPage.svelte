<script lang="ts">
  import { t } from "../lib/i18n";
  import Menu from "../lib/Menu.svelte";
  import { getMuteItems, type MenuItem } from "../lib/menuItems";
  import type { Mute, ProjectRow } from "../lib/types";
  import { saveConfigChange } from "./lastError.svelte";
  import ListRow from "./ListRow.svelte";
  import PageLayout, { type EmptyState } from "./PageLayout.svelte";
  import { formatMuteState } from "./suppression";

  const { projects }: { projects: ProjectRow[] } = $props();

  /** Enough rows to fill the window. The others are rendered after the first frame. */
  const INITIAL_ROW_LIMIT = 30;
  const REMAINING_ROWS_DELAY_MS = 50;

  let searchText: string = $state("");
  let rowLimit: number = $state(INITIAL_ROW_LIMIT);
  const matchingProjects = $derived(
    projects.filter(matchesSearch).sort((left, right) => left.name.localeCompare(right.name)),
  );

  requestAnimationFrame(() => {
    setTimeout(() => (rowLimit = Infinity), REMAINING_ROWS_DELAY_MS);
  });

  function matchesSearch(project: ProjectRow): boolean {
    return project.directory.toLowerCase().includes(searchText.trim().toLowerCase());
  }

  function setMute(directory: string, mute: Mute): void {
    saveConfigChange({ kind: "mute", project: directory, mute });
  }

  function setNotifyScripted(directory: string, isEnabled: boolean): void {
    saveConfigChange({ kind: "alert_scripted", project: directory, is_enabled: isEnabled });
  }

  function getMenuItems(project: ProjectRow): MenuItem[] {
    const items = getMuteItems((mute) => setMute(project.directory, mute));
    const notifiesScripted = project.settings.alert_scripted;
    if (project.has_scripted_session || notifiesScripted) {
      items.push({
        label: notifiesScripted ? t("projects-suppress-scripted") : t("projects-notify-scripted"),
        run: () => setNotifyScripted(project.directory, !notifiesScripted),
      });
    }
    return items;
  }

  function getDetails({ session_count: count, settings }: ProjectRow): (string | null)[] {
    return [
      count > 0 ? t("sessions-count", { count }) : null,
      formatMuteState(settings),
      settings.alert_scripted ? t("projects-scripted") : null,
    ];
  }

  function getEmptyState(): EmptyState | null {
    if (projects.length === 0) {
      return { heading: t("projects-none"), hint: t("projects-none-hint") };
    }
    if (matchingProjects.length === 0) {
      return { heading: t("search-none"), hint: t("search-none-hint") };
    }
    return null;
  }
</script>

<PageLayout title={t("projects")} emptyState={getEmptyState()}>
  {#snippet toolbar()}
    {#if projects.length > 0}
      <input
        type="text"
        aria-label={t("search")}
        placeholder={t("search")}
        bind:value={searchText}
      />
    {/if}
  {/snippet}
  <ul>
    {#each matchingProjects.slice(0, rowLimit) as project (project.directory)}
      {const { directory, name, settings } = $derived(project)}
      <ListRow
        {directory}
        projectName={name}
        details={getDetails(project)}
        text={directory}
        isSecondary
      >
        {#if settings.mute || settings.mute_finished}
          <button
            aria-label={t("projects-unmute-name", { project: name })}
            onclick={() => setMute(directory, "off")}
          >
            {t("projects-unmute")}
          </button>
        {/if}
        <Menu
          label={t("projects-mute")}
          accessibleName={t("tray-mute", { project: name })}
          getItems={() => getMenuItems(project)}
        />
      </ListRow>
    {/each}
  </ul>
</PageLayout>

<style>
  input[type="text"] {
    width: 200px;
  }
</style>
