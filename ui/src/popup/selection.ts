/**
 * Returns a copy of `selection` that contains `item` if `isSelected` is true, and otherwise does
 * not. Unless `isMultiSelect` is true, the other items are removed.
 */
export function updateSelection<Item>(
  selection: Item[],
  item: Item,
  isSelected: boolean,
  isMultiSelect: boolean,
): Item[] {
  const otherItems = isMultiSelect ? selection.filter((other) => other !== item) : [];
  return isSelected ? [...otherItems, item] : otherItems;
}
