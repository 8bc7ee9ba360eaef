<!-- Replaces a card whose request ended during typing, and discards the remaining key presses. -->
<script lang="ts">
  import { resizePopup, setKeyboardFocus } from "../lib/api";
  import { t } from "../lib/i18n";

  function resizePopupToNotice(notice: HTMLElement): void {
    const height = notice.offsetHeight;
    resizePopup({ width: notice.offsetWidth, height, minHeight: height, isExpanded: false });
  }

  function handleKeyDown(event: KeyboardEvent): void {
    event.preventDefault();
    // Escape releases the keyboard focus. Any other key restarts the notice's timeout.
    setKeyboardFocus(event.key !== "Escape");
  }
</script>

<svelte:window onkeydown={handleKeyDown} />

<div class="notice" role="alert" {@attach resizePopupToNotice}>
  <hgroup>
    <h1>{t("popup-request-gone")}</h1>
    <p class="secondary-text">{t("popup-request-gone-detail")}</p>
  </hgroup>
  <button onclick={() => setKeyboardFocus(false)}>{t("popup-close")}</button>
</div>

<style>
  .notice {
    display: flex;
    gap: 14px;
    align-items: center;
    justify-content: space-between;
    width: 440px;
    padding: 12px 14px;
    border: 1px solid var(--color-border);
    background: var(--color-background);
  }

  :global(.rounded-corners) .notice {
    border-radius: 12px;
  }
</style>
