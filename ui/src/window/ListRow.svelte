<!-- A row of the session, project or history list. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import CodeText from "../lib/CodeText.svelte";
  import ProjectMarker from "../lib/ProjectMarker.svelte";

  interface Props {
    directory: string;
    projectName: string;
    /** Displayed after `projectName`. Empty and `null` items are skipped. */
    details: (string | null)[];
    /** The second line. */
    text: string;
    isCode?: boolean;
    /** Whether `text` has the secondary text colour. */
    isSecondary?: boolean;
    /** Whether `text` wraps instead of being truncated. */
    isMultiline?: boolean;
    /** The controls at the end of the row. */
    children: Snippet;
  }

  const {
    directory,
    projectName,
    details,
    text,
    isCode = false,
    isSecondary = false,
    isMultiline = false,
    children,
  }: Props = $props();

  const detailText = $derived(details.filter(Boolean).join(" · "));
</script>

<li class="list-row">
  <ProjectMarker {directory} />
  <div>
    <p title={`${directory} ${detailText}`}>
      <b>{projectName}</b> <span class="secondary-text">{detailText}</span>
    </p>
    {#if text}
      <p
        class={["text", { "secondary-text": isSecondary, multiline: isMultiline }]}
        title={isMultiline ? null : text}
      >
        {#if isCode}<code><CodeText {text} /></code>{:else}{text}{/if}
      </p>
    {/if}
  </div>
  {@render children()}
</li>

<style>
  li {
    gap: 11px;
    min-height: 52px;
  }

  div {
    flex: 1;
    min-width: 0;
  }

  p {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  b {
    font-weight: 600;
  }

  .text {
    user-select: text;
  }

  .multiline {
    white-space: normal;
    overflow-wrap: anywhere;
  }
</style>
