<!-- A scrolling region. It counts the lines out of view, so that blank lines cannot hide text. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../lib/i18n";

  interface Props {
    children: Snippet;
    /** The region's accessible name. */
    label: string;
    /** The number of lines that stay visible when the card is too tall for the screen. */
    minLineCount: number;
    /** Whether clicks on the controls inside are being ignored. */
    isGuarded: boolean;
    /** Output: whether some of the content is out of view. */
    hasOverflow?: boolean;
  }

  let {
    children,
    label,
    minLineCount,
    isGuarded,
    hasOverflow = $bindable(false),
  }: Props = $props();

  const LINE_HEIGHT_PX = 19;
  /** A block's padding and border, which contain no text. */
  const BLOCK_INSET_PX = 9;

  let viewport: HTMLElement;
  let content: HTMLElement;
  let lineCountAbove: number = $state(0);
  let lineCountBelow: number = $state(0);

  function countLines(heightPx: number): number {
    return Math.max(0, Math.ceil((heightPx - BLOCK_INSET_PX) / LINE_HEIGHT_PX));
  }

  function measureOverflow(): void {
    lineCountAbove = countLines(viewport.scrollTop);
    lineCountBelow = countLines(content.offsetHeight - viewport.offsetHeight - viewport.scrollTop);
    hasOverflow = lineCountAbove + lineCountBelow > 0;
  }

  $effect(() => {
    const observer = new ResizeObserver(measureOverflow);
    observer.observe(viewport);
    observer.observe(content);
    return () => observer.disconnect();
  });
</script>

<div class="scroll-area" data-min-height={minLineCount * LINE_HEIGHT_PX + 2 * BLOCK_INSET_PX}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it takes the focus, for keyboard scrolling) -->
  <div
    class="viewport"
    role="region"
    aria-label={label}
    tabindex="0"
    data-focus-target
    bind:this={viewport}
    onscroll={measureOverflow}
  >
    <div class="content" role="group" aria-disabled={isGuarded} bind:this={content}>
      {@render children()}
    </div>
  </div>
  <div class="overflow-buttons">
    {#if lineCountAbove > 0}
      <button data-unguarded onclick={() => viewport.scrollTo(0, 0)}>
        {t("card-lines-above", { count: lineCountAbove })}
      </button>
    {/if}
    {#if lineCountBelow > 0}
      <button data-unguarded onclick={() => viewport.scrollTo(0, content.offsetHeight)}>
        {t("card-lines-below", { count: lineCountBelow })}
      </button>
    {/if}
  </div>
</div>

<style>
  .scroll-area {
    display: flex;
    position: relative;
    flex: 1 100000 auto;
    flex-direction: column;
    min-height: 0;
    padding-bottom: 12px;
  }

  /* The scroll bar's width is always reserved, so that line wrapping does not depend on it. */
  .viewport {
    flex: auto;
    outline: none;
    overflow: hidden scroll;
  }

  .content {
    display: grid;
    gap: 6px;
    grid-template-columns: minmax(0, 1fr);
    padding: 0 6px 0 14px;
    overflow-wrap: anywhere;
  }

  .overflow-buttons {
    display: flex;
    position: absolute;
    bottom: 3px;
    gap: 6px;
    align-self: center;
  }

  button,
  button:hover {
    padding: 0 10px;
    border-color: var(--color-warning);
    border-radius: 99px;
    background: var(--color-warning-background);
    color: var(--color-warning);
    font-size: 11.5px;
  }
</style>
