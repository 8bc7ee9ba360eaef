<script lang="ts">
  import type { Block } from "../lib/types";
  import Diff from "./Diff.svelte";
  import Markdown from "./Markdown.svelte";
  import TextSpans from "./TextSpans.svelte";

  const { blocks }: { blocks: Block[] } = $props();

  const firstDiffIndex = $derived(blocks.findIndex((block) => block.kind === "diff"));
</script>

{#each blocks as block, index (index)}
  {#if block.kind === "diff"}
    <Diff lines={block.lines} isFirstDiff={index === firstDiffIndex} />
  {:else if block.kind === "markdown"}
    <Markdown nodes={block.nodes} />
  {:else if block.kind === "key_value"}
    <div class="key-value">
      <code class="secondary-text"><TextSpans spans={block.label} isCode /></code><code
        ><TextSpans spans={block.spans} isCode /></code
      >
    </div>
  {:else}
    <div>
      {#if block.label.length > 0}
        <div><code class="secondary-text"><TextSpans spans={block.label} isCode /></code></div>
      {/if}
      <pre><TextSpans spans={block.spans} isCode /></pre>
    </div>
  {/if}
{/each}

<style>
  .key-value {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    white-space: break-spaces;
  }
</style>
