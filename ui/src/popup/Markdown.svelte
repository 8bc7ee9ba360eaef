<!-- Markdown that the app has parsed into a tree of elements and text spans. -->
<script lang="ts">
  import type { MarkdownNode } from "../lib/types";
  import { keepTablesFitted } from "./tableWrap";
  import TextSpans from "./TextSpans.svelte";

  const { nodes }: { nodes: MarkdownNode[] } = $props();

  function getNumberingAttributes(tag: string, startNumber: number | null): object {
    return tag === "li" ? { value: startNumber } : { start: startNumber };
  }
</script>

{#snippet nodeList(nodes: MarkdownNode[], isCode: boolean, isInTable: boolean)}
  {#each nodes as node, index (index)}
    {#if Array.isArray(node)}
      <TextSpans spans={node} {isCode} {isInTable} />
    {:else if node.tag === "hr"}
      <hr />
    {:else}
      <svelte:element this={node.tag} {...getNumberingAttributes(node.tag, node.start_number)}>
        {@render nodeList(
          node.children,
          node.tag === "pre" || node.tag === "code",
          isInTable || node.tag === "td",
        )}
      </svelte:element>
    {/if}
  {/each}
{/snippet}

<div class="markdown" {@attach keepTablesFitted}>{@render nodeList(nodes, false, false)}</div>

<style>
  .markdown {
    white-space: pre-wrap;
    user-select: text;
    /* A table with very many columns fits in no wrap mode. */
    overflow: auto hidden;

    :global(:is(p, h2, h3, ul, ol, pre, table, blockquote, hr):not(:first-child)) {
      margin-top: 7px;
    }

    :global(h2) {
      font-size: 14px;
    }

    :global(h3) {
      font-size: 13px;
    }

    :global(:is(ul, ol)) {
      padding-left: 24px;
    }

    :global(code) {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--color-surface);
    }

    :global(blockquote) {
      padding-left: 10px;
      border-left: 3px solid var(--color-border);
    }

    :global(table) {
      width: 100%;
      border-collapse: collapse;
      overflow-wrap: normal;
    }

    :global(table:not([data-wrap]) .path),
    :global(table[data-wrap="segments"] .path > span) {
      white-space: pre;
    }

    :global(table:not([data-wrap]) wbr) {
      display: none;
    }

    :global(table[data-wrap="anywhere"]) {
      overflow-wrap: anywhere;
    }

    :global(td) {
      padding: 2px 8px;
      border: 1px solid var(--color-border);
      vertical-align: top;
    }

    :global(tr:first-child) {
      font-weight: 600;
    }
  }

  hr {
    border: 0;
    border-top: 1px solid var(--color-border);
  }
</style>
