<script lang="ts">
  import { subscribePopup } from "../lib/api";
  import type { PopupPageState } from "../lib/types";
  import Card from "./Card.svelte";
  import { clearDrafts, getOrCreateDraft } from "./draft.svelte";
  import { pointerTracker } from "./pointer";
  import RequestGone from "./RequestGone.svelte";

  let pageState: PopupPageState = $state.raw({
    view: null,
    has_keyboard_focus: false,
    is_request_gone: false,
  });

  function handleUpdate(newState: PopupPageState): void {
    if (newState.view) {
      // Created outside `Card`, because the draft outlives that component.
      getOrCreateDraft(newState.view);
    } else {
      clearDrafts();
      if (!newState.is_request_gone) {
        pointerTracker.reset();
      }
    }
    pageState = newState;
  }

  subscribePopup(handleUpdate);
</script>

{#if pageState.is_request_gone}
  <RequestGone />
{:else if pageState.view}
  <!-- Each card gets new button elements, so a click cannot start on one and end on the next. -->
  {#key `${pageState.view.id}.${pageState.view.revision}`}
    <Card view={pageState.view} hasKeyboardFocus={pageState.has_keyboard_focus} />
  {/key}
{/if}
