<!-- A card's project, its position in the queue, and the expand, mute and dismiss buttons. -->
<script lang="ts">
  import { showAdjacentCard } from "../lib/api";
  import { t } from "../lib/i18n";
  import Menu from "../lib/Menu.svelte";
  import { getMuteItems } from "../lib/menuItems";
  import ProjectMarker from "../lib/ProjectMarker.svelte";
  import type { CardView } from "../lib/types";
  import type { CardCommands } from "./commands.svelte";

  interface Props {
    view: CardView;
    commands: CardCommands;
    isAcceptingInput: boolean;
    canToggleExpanded: boolean;
    isExpanded: boolean;
    onToggleExpanded: () => void;
  }

  const {
    view,
    commands,
    isAcceptingInput,
    canToggleExpanded,
    isExpanded,
    onToggleExpanded,
  }: Props = $props();

  const ICON_PATHS = {
    previous: "M7.5 2.5 4 6l3.5 3.5",
    next: "M4.5 2.5 8 6 4.5 9.5",
    expand: "M7 1.5h3.5V5M5 10.5H1.5V7",
    collapse: "M10.5 5H7V1.5M1.5 7H5v3.5",
    mute: "M3 5v2.2L2 9h6.5M4.3 1.9A3 3 0 0 1 9 4.4v2M5 11h2M1.5 1.5l9 9",
    dismiss: "m2.5 2.5 7 7m0-7-7 7",
  };

  const context = $derived([view.branch, view.title].filter(Boolean).join(" · "));
  // A native tooltip in an unfocused window stays visible over menus and later cards, so the header
  // renders its own.
  let tooltip: string | null = $state(null);

  function updateTooltip({ target }: MouseEvent): void {
    const owner = target instanceof Element ? target.closest<HTMLElement>("[data-tooltip]") : null;
    tooltip = owner?.dataset.tooltip ?? null;
  }

  function hideTooltip(): void {
    tooltip = null;
  }
</script>

{#snippet icon(path: string)}
  <svg viewBox="0 0 12 12" aria-hidden="true"><path d={path} /></svg>
{/snippet}

{#snippet muteIcon()}{@render icon(ICON_PATHS.mute)}{/snippet}

<svelte:window onmousedown={hideTooltip} />

<!-- svelte-ignore a11y_no_static_element_interactions (tooltips repeat accessible text) -->
<header onmousemove={updateTooltip} onmouseleave={hideTooltip}>
  {#if tooltip}
    {#key tooltip}<span class="tooltip popover" aria-hidden="true">{tooltip}</span>{/key}
  {/if}
  <ProjectMarker directory={view.directory} />
  <b data-tooltip={view.directory}>{view.project}</b>
  <span class="context" role="note" aria-label={context} data-tooltip={context || null}>{context}</span>
  {#if view.request_count > 1}
    <nav>
      <button
        class="icon"
        data-unguarded
        aria-label={t("card-previous")}
        onclick={() => showAdjacentCard(view.id, false)}
      >
        {@render icon(ICON_PATHS.previous)}
      </button>
      <span role="status">
        {t("card-position", { position: view.position, count: view.request_count })}
      </span>
      <button
        class="icon"
        data-unguarded
        aria-label={t("card-next")}
        onclick={() => showAdjacentCard(view.id, true)}
      >
        {@render icon(ICON_PATHS.next)}
      </button>
    </nav>
  {/if}
  {#if canToggleExpanded}
    <button
      class="icon"
      data-unguarded
      aria-label={isExpanded ? t("card-collapse") : t("card-expand")}
      onclick={onToggleExpanded}
    >
      {@render icon(isExpanded ? ICON_PATHS.collapse : ICON_PATHS.expand)}
    </button>
  {/if}
  <Menu
    label={t("tray-mute", { project: view.project })}
    icon={muteIcon}
    disabled={!isAcceptingInput}
    getItems={() => getMuteItems((mute) => commands.muteProject(mute))}
  />
  <button
    class="icon"
    data-decision-button
    aria-label={t("card-dismiss")}
    disabled={!isAcceptingInput}
    onclick={() => commands.dismissCard()}
  >
    {@render icon(ICON_PATHS.dismiss)}
  </button>
</header>

<style>
  header,
  nav {
    display: flex;
    align-items: center;
    white-space: nowrap;
  }

  .tooltip {
    position: absolute;
    z-index: 1;
    top: calc(100% + 4px);
    right: 8px;
    max-width: calc(100% - 16px);
    padding: 2px 8px;
    color: var(--color-text);
    white-space: normal;
    overflow-wrap: anywhere;
    pointer-events: none;
    animation: show-after-delay 0.6s step-end;
  }

  @keyframes show-after-delay {
    from {
      visibility: hidden;
    }
  }

  header {
    position: relative;
    gap: 7px;
    padding: 8px 8px 0 14px;
    color: var(--color-text-secondary);
    font-size: 12px;
  }

  nav {
    font-variant-numeric: tabular-nums;
  }

  b,
  .context {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  b {
    color: var(--color-text);
    font-weight: 600;
  }

  .context {
    flex: 1;
  }

  svg {
    width: 11px;
    fill: none;
    stroke: currentcolor;
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.4;
  }
</style>
