// Chooses how the text in each Markdown table wraps. `Markdown.svelte` styles the modes.

/**
 * The values of `data-wrap`, in order of preference, for a table that is too wide with its paths
 * unbroken. `segments` breaks a path after a separator.
 */
const WRAP_MODES = ["segments", "anywhere"];

function isOverflowing(table: HTMLElement): boolean {
  return table.offsetWidth > (table.parentElement?.clientWidth ?? 0);
}

/** Gives each table the first mode in which it fits. Batched, so each mode costs one layout. */
function fitTables(container: HTMLElement): void {
  let tables = [...container.querySelectorAll("table")];
  for (const table of tables) {
    delete table.dataset.wrap;
  }
  for (const mode of WRAP_MODES) {
    tables = tables.filter(isOverflowing);
    for (const table of tables) {
      table.dataset.wrap = mode;
    }
  }
}

/** A Svelte attachment that fits the tables in `container` whenever its width changes. */
export function keepTablesFitted(container: HTMLElement): () => void {
  let fittedWidth = container.clientWidth;
  // The card is measured before the observer's first callback.
  fitTables(container);
  document.fonts.ready.then(() => fitTables(container));
  const observer = new ResizeObserver(() => {
    if (container.clientWidth !== fittedWidth) {
      fittedWidth = container.clientWidth;
      fitTables(container);
    }
  });
  observer.observe(container);
  return () => observer.disconnect();
}
