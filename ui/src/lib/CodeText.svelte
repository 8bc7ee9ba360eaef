<!--
Text for a `pre` or a `code`. Those lay characters out from left to right, which would reverse a
Hebrew or Arabic word. Each such word is isolated, so it reads correctly and keeps its position.
-->
<script lang="ts" module>
  /** The Unicode blocks of right-to-left scripts, except their digits, which are left-to-right. */
  const RIGHT_TO_LEFT_WORD =
    /((?:(?!\p{N})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]\p{M}*)+)/u;

  export function hasRightToLeftWord(text: string): boolean {
    return RIGHT_TO_LEFT_WORD.test(text);
  }
</script>

<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<!-- `split` puts the captured words at the odd indices. -->
{#each text.split(RIGHT_TO_LEFT_WORD) as part, index (index)}
  {#if index % 2 === 1}<span>{part}</span>{:else}{part}{/if}
{/each}

<style>
  span {
    direction: rtl;
    unicode-bidi: isolate;
  }
</style>
