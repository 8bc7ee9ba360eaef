<!-- A list row with a status icon, a message and an optional fix. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../lib/i18n";
  import type { CheckLevel } from "../lib/types";

  interface Props {
    level: CheckLevel;
    message: string;
    fix?: string | null;
    /** The row's buttons. */
    children?: Snippet;
  }

  const { level, message, fix = null, children }: Props = $props();

  const ICON_PATHS: Record<CheckLevel, string> = {
    ok: "m2.5 6.5 2.5 2.5 4.5-5.5",
    warning: "M6 2.5v4M6 9.5v0",
    failure: "m3 3 6 6m0-6-6 6",
  };
</script>

<li class="list-row">
  <svg class={level} viewBox="-3 -3 18 18" role="img" aria-label={t("doctor-level", { level })}>
    <path d={ICON_PATHS[level]} />
  </svg>
  <div>
    <p>{message}</p>
    {#if fix}<p class="secondary-text">{fix}</p>{/if}
  </div>
  {@render children?.()}
</li>

<style>
  li {
    gap: 10px;
    padding: 8px 0;
  }

  div {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
    user-select: text;
  }

  svg {
    flex: none;
    width: 18px;
    border-radius: 50%;
    background: var(--color-success-background);
    fill: none;
    stroke: var(--color-syntax-string);
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.6;
  }

  .warning {
    background: var(--color-warning-background);
    stroke: var(--color-warning);
  }

  .failure {
    background: var(--color-error-background);
    stroke: var(--color-error);
  }
</style>
