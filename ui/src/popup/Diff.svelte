<script lang="ts">
  import { DIFF_PREFIXES } from "../lib/diffPrefixes";
  import type { DiffLine } from "../lib/types";
  import { keepFirstChangeVisible } from "./diffScroll";
  import TextSpans from "./TextSpans.svelte";

  const { lines, isFirstDiff }: { lines: DiffLine[]; isFirstDiff: boolean } = $props();

  const digitCount = $derived(
    lines.reduce((max, line) => Math.max(max, formatLineNumber(line).length), 0),
  );

  function formatLineNumber(line: DiffLine): string {
    return String(line.line_number ?? "");
  }

  function formatGutter(line: DiffLine): string {
    return `${formatLineNumber(line).padStart(digitCount)} ${DIFF_PREFIXES[line.kind]}`;
  }
</script>

<!-- Whitespace between tags would be displayed, so the line breaks are inside the tags. -->
<pre
  style:--gutter-width="{digitCount + 3}ch"
  {@attach isFirstDiff ? keepFirstChangeVisible : undefined}
  >{#each lines as line, index (index)}<span class={["line", line.kind]}
      ><span class="gutter">{formatGutter(line)}</span><TextSpans spans={line.spans} /></span
    >{/each}</pre
>

<style>
  pre {
    padding: 5px 0;
  }

  .line {
    display: block;
    padding: 0 10px 0 calc(10px + var(--gutter-width));
    text-indent: calc(0px - var(--gutter-width));
  }

  .gutter {
    color: var(--color-text-secondary);
    user-select: none;
  }

  .added {
    --color-change-highlight: var(--color-added-highlight);
    background: var(--color-success-background);
  }

  .removed {
    --color-change-highlight: var(--color-removed-highlight);
    background: var(--color-error-background);
  }
</style>
