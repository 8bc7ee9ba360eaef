<!-- The list of shortcuts, displayed while the card has the keyboard focus. -->
<script lang="ts">
  import { t } from "../lib/i18n";
  import type { Action } from "./actions";
  import { formatShortcut } from "./keyboard";

  interface LegendEntry {
    keys: string;
    description: string;
  }

  const { actions }: { actions: Action[] } = $props();

  const entries: LegendEntry[] = $derived([
    ...actions.map(createEntry).reverse(),
    { keys: "Tab", description: t("card-keys-move") },
    { keys: formatShortcut("E"), description: t("card-expand") },
    { keys: formatShortcut("PgUp/PgDn"), description: t("card-keys-page") },
    { keys: "Esc", description: t("card-keys-release-focus") },
  ]);

  function createEntry(action: Action): LegendEntry {
    return {
      keys: formatShortcut(action.shortcutKey),
      description: action.accessibleName ?? action.label,
    };
  }
</script>

<ul>
  {#each entries as { keys, description } (keys)}<li><kbd>{keys}</kbd> {description}</li>{/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(195px, 1fr));
    padding: 7px 14px;
    border-top: 1px solid var(--color-border);
    background: var(--color-surface);
    color: var(--color-text-secondary);
    font-size: 11px;
    list-style: none;
  }

  kbd {
    color: var(--color-text);
    font: inherit;
    font-weight: 500;
  }
</style>
