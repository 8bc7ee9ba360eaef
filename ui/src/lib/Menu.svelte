<!-- A button that opens a dropdown list. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import DropdownArrow from "./DropdownArrow.svelte";
  import type { MenuItem } from "./menuItems";

  interface Props {
    label: string;
    /** Defaults to `label`. */
    accessibleName?: string;
    /** Rendered instead of `label`, which becomes the tooltip. */
    icon?: Snippet;
    disabled?: boolean;
    /** Called only while the menu is open. */
    getItems: () => MenuItem[];
  }

  const { label, accessibleName, icon, disabled = false, getItems }: Props = $props();

  const GAP_PX = 4;
  let isOpen: boolean = $state(false);
  let toggleButton: HTMLElement;

  /**
   * Positions `dropdown` below the button, or above it if it does not fit. The position is fixed,
   * so that a scrolling ancestor does not clip it.
   */
  function positionDropdown(dropdown: HTMLElement): void {
    const { right, top, bottom } = toggleButton.getBoundingClientRect();
    const height = dropdown.offsetHeight;
    const fitsBelow = bottom + height + 2 * GAP_PX <= innerHeight;
    const dropdownTop = fitsBelow ? bottom + GAP_PX : Math.max(GAP_PX, top - GAP_PX - height);
    dropdown.style.top = `${dropdownTop}px`;
    dropdown.style.left = `${Math.max(GAP_PX, right - dropdown.offsetWidth)}px`;
  }

  function closeIfOutside({ target }: Event): void {
    const isInside = target instanceof Node && toggleButton.parentElement?.contains(target);
    if (!isInside) {
      isOpen = false;
    }
  }

  function closeIfEscape(event: KeyboardEvent): void {
    if (event.key === "Escape") {
      isOpen = false;
    }
  }

  /** Attached to the dropdown, so that the many closed menus of a long list add no listeners. */
  function addCloseListeners(): () => void {
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    addEventListener("click", closeIfOutside, options);
    addEventListener("scroll", closeIfOutside, options);
    addEventListener("keydown", closeIfEscape, options);
    return () => controller.abort();
  }

  function selectItem(item: MenuItem): void {
    isOpen = false;
    item.run();
  }
</script>

<div>
  <button
    class={{ icon }}
    aria-label={accessibleName ?? label}
    aria-expanded={isOpen}
    data-tooltip={icon && !isOpen ? label : null}
    {disabled}
    bind:this={toggleButton}
    onclick={() => (isOpen = !isOpen)}
  >
    {#if icon}{@render icon()}{:else}<span>{label}</span><DropdownArrow />{/if}
  </button>
  {#if isOpen}
    <div class="dropdown popover" {@attach positionDropdown} {@attach addCloseListeners}>
      {#each getItems() as item, index (index)}
        <button {disabled} onclick={() => selectItem(item)}>{item.label}</button>
      {/each}
    </div>
  {/if}
</div>

<style>
  div {
    flex: none;
  }

  button:not(.icon) {
    display: flex;
    gap: 7px;
    align-items: center;
  }

  span {
    max-width: 180px;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .dropdown {
    position: fixed;
    z-index: 1;
    max-width: calc(100vw - 8px);
    max-height: min(320px, calc(100vh - 8px));
    overflow: hidden auto;
    color: var(--color-text);
    font-size: 13px;
  }

  .dropdown button {
    width: 100%;
    border: 0;
  }
</style>
