<script lang="ts" module>
  export interface EmptyState {
    heading: string;
    hint: string;
  }
</script>

<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** The controls next to the title. */
    toolbar?: Snippet;
    /** A row of controls below the title, which does not scroll. */
    filterBar?: Snippet;
    /** If set, it is displayed instead of `children`. */
    emptyState?: EmptyState | null;
    children: Snippet;
  }

  const { title, toolbar, filterBar, emptyState = null, children }: Props = $props();
</script>

<header>
  <h1>{title}</h1>
  {@render toolbar?.()}
</header>
{#if filterBar}<div class="filter-bar">{@render filterBar()}</div>{/if}
{#if emptyState}
  <div class="empty">
    <h2>{emptyState.heading}</h2>
    <p class="secondary-text">{emptyState.hint}</p>
  </div>
{:else}
  <div class="content">{@render children()}</div>
{/if}

<style>
  header,
  .filter-bar {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    padding: 0 18px 8px;
  }

  header {
    height: 53px;
    padding-top: 14px;
  }

  h1 {
    margin-right: auto;
  }

  .content {
    flex: 1;
    padding: 0 18px 18px;
    overflow: hidden auto;
  }

  .content :global(h2) {
    padding-top: 14px;
    color: var(--color-text-secondary);
    font-size: 11px;
    font-weight: 600;
    letter-spacing: 0.03em;
    text-transform: uppercase;
  }

  .content :global(h2:first-child) {
    padding-top: 2px;
  }

  .content :global(ul) {
    padding: 0;
  }

  .empty {
    max-width: 380px;
    margin: auto;
    padding: 0 18px 53px;
    text-align: center;
    overflow-wrap: anywhere;
  }

  .empty h2 {
    padding-bottom: 4px;
    font-size: 14px;
    font-weight: 600;
  }
</style>
