<!-- A card's action buttons, and the reason why the last input had no effect. -->
<script lang="ts">
  import DropdownArrow from "../lib/DropdownArrow.svelte";
  import { t } from "../lib/i18n";
  import type { Action } from "./actions";
  import type { InputGuard } from "./guard.svelte";

  interface Props {
    actions: Action[];
    guard: InputGuard;
    /** The localized reason why the app refused the last command. */
    commandError: string | null;
  }

  const { actions, guard, commandError }: Props = $props();

  let isMenuOpen: boolean = $state(false);
  const menuActions = $derived(actions.filter(isMenuItem));

  function isMenuItem(action: Action | undefined): boolean {
    return action?.variant === "menu-item";
  }

  function toggleMenu(event: MouseEvent): void {
    // The window's listener would close the menu again.
    event.stopPropagation();
    isMenuOpen = !isMenuOpen;
  }
</script>

<svelte:window onclick={() => (isMenuOpen = false)} />

{#snippet actionButton(action: Action)}
  <button
    class={action.variant}
    aria-label={action.accessibleName}
    data-decision-button
    data-disclosure={action.isDisclosure}
    disabled={!guard.isAcceptingInput || action.isDisabled}
    onclick={() => action.run()}
  >
    {action.label}
  </button>
{/snippet}

<footer>
  {#if commandError !== null}
    <p class="hint" role="alert">{commandError}</p>
  {:else if guard.isPointerStationary}
    <p class="hint" role="alert">{t("popup-move-pointer")}</p>
  {/if}
  {#each actions as action, index (action.shortcutKey)}
    {#if !isMenuItem(action) && isMenuItem(actions[index + 1])}
      <div class="split-button">
        {@render actionButton(action)}
        <button
          class={action.variant}
          aria-label={action.menuName}
          aria-expanded={isMenuOpen}
          disabled={!guard.isAcceptingInput}
          onclick={toggleMenu}
        >
          <DropdownArrow />
        </button>
        {#if isMenuOpen}
          <div class="dropdown popover">
            {#each menuActions as menuAction (menuAction.shortcutKey)}
              {@render actionButton(menuAction)}
            {/each}
          </div>
        {/if}
      </div>
    {:else if !isMenuItem(action)}
      {@render actionButton(action)}
    {/if}
  {/each}
</footer>

<style>
  footer {
    position: relative;
  }

  /* Absolutely positioned, so that showing it does not move the buttons. */
  .hint {
    position: absolute;
    right: 14px;
    bottom: calc(100% - 6px);
    max-width: calc(100% - 28px);
    padding: 1px 10px;
    border-radius: 7px;
    background: var(--color-text);
    color: var(--color-background);
    font-size: 12px;
    pointer-events: none;
  }

  .split-button {
    display: flex;
    position: relative;
  }

  .split-button > :first-child {
    padding-right: 9px;
    border-radius: 7px 0 0 7px;
  }

  .split-button > :nth-child(2) {
    padding-inline: 6px;
    border-left: 0;
    border-radius: 0 7px 7px 0;
  }

  .dropdown {
    display: grid;
    position: absolute;
    right: 0;
    bottom: calc(100% + 4px);
  }

  .menu-item {
    border: 0;
    text-align: left;
  }
</style>
