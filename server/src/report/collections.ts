/** Groups in the order of their first members. Keys are compared by value. */
export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The first of the highest. There must be at least one item. */
export function best<Item>(items: readonly Item[], meritOf: (item: Item) => number): Item {
  return items.reduce((leader, item) => (meritOf(item) > meritOf(leader) ? item : leader));
}
