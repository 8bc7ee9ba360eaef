<!-- Styled text. Whitespace between sibling tags would be displayed, so the markup has none. -->
<script lang="ts">
  import CodeText, { hasRightToLeftWord } from "../lib/CodeText.svelte";
  import type { TextSpan } from "../lib/types";

  interface Props {
    spans: TextSpan[];
    /** The parent is a `pre` or a `code`, whose words keep their order in any script. */
    isCode?: boolean;
    /** The parent is a table cell. Paths get markup, so that the table can choose line breaks. */
    isInTable?: boolean;
  }

  const { spans, isCode = false, isInTable = false }: Props = $props();

  const PATH_SEPARATOR = /[/\\]/;
  const PATH_SEGMENT = /[^/\\]+[/\\]*|[/\\]+/g;

  /**
   * More spans than fit on a screen. So that the card appears quickly, the remaining spans are
   * plain text for `STYLING_DELAY_MS`.
   */
  const INITIAL_STYLED_COUNT = 240;
  const STYLING_DELAY_MS = 100;

  let styledCount: number = $state(INITIAL_STYLED_COUNT);
  const unstyledSpans = $derived(spans.slice(styledCount));
  const unstyledText = $derived(unstyledSpans.map((span) => span.text).join(""));

  $effect(() => {
    if (spans.length <= INITIAL_STYLED_COUNT) {
      return;
    }
    const timer = setTimeout(() => (styledCount = spans.length), STYLING_DELAY_MS);
    return () => clearTimeout(timer);
  });
</script>

{#snippet plainText(text: string)}
  {#if isCode && hasRightToLeftWord(text)}<CodeText {text} />{:else}{text}{/if}
{/snippet}

{#snippet textWithPaths(text: string)}
  {#each text.split(/(\s+)/) as word, wordIndex (wordIndex)}
    {#if PATH_SEPARATOR.test(word)}
      <span class="path">
        {#each word.match(PATH_SEGMENT) ?? [] as segment, index (index)}
          <span>{@render plainText(segment)}</span><wbr />
        {/each}
      </span>
    {:else}
      {@render plainText(word)}
    {/if}
  {/each}
{/snippet}

{#each spans.slice(0, styledCount) as span, index (index)}
  <span class={span.style}>
    {#if isInTable && PATH_SEPARATOR.test(span.text)}
      {@render textWithPaths(span.text)}
    {:else}
      {@render plainText(span.text)}
    {/if}
  </span>
{/each}{unstyledText}

<style>
  .command {
    color: var(--color-syntax-command);
  }

  .string {
    color: var(--color-syntax-string);
  }

  .operator {
    color: var(--color-syntax-operator);
  }

  .comment {
    color: var(--color-text-secondary);
  }

  .danger {
    color: var(--color-error);
    font-weight: 700;
  }

  .changed,
  .changed_space,
  .changed_tab {
    border-radius: 3px;
    background: var(--color-change-highlight, var(--color-warning-background));
    font-weight: 700;
  }

  /* The whitespace symbols are backgrounds, so that they are not copied with the text. */
  .changed_space {
    background-image: radial-gradient(circle, currentcolor 1.2px, transparent 1.7px);
    background-size: 1ch 100%;
  }

  .changed_tab {
    background:
      linear-gradient(currentcolor 0 0) center / calc(100% - 4px) 1px no-repeat,
      linear-gradient(currentcolor 0 0) right 2px center / 1px 7px no-repeat var(--color-change-highlight);
  }

  .invisible,
  .changed_invisible {
    margin: 0 1px;
    padding: 1px 3px;
    border-radius: 4px;
    background: var(--color-error-background);
    color: var(--color-error);
    font-size: 10px;
    font-weight: 700;
  }

  .changed_invisible {
    background: var(--color-change-highlight);
    color: inherit;
  }
</style>
