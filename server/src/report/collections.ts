import { groupBy } from "../base/collections";

/** Groups in the order of their first members. Keys are compared by value. */
export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  return [...groupBy(items, (item) => JSON.stringify(keyOf(item))).values()] as [Item, ...Item[]][];
}

/** The first of the highest. There must be at least one item. */
export function best<Item>(items: readonly Item[], meritOf: (item: Item) => number): Item {
  return items.reduce((leader, item) => (meritOf(item) > meritOf(leader) ? item : leader));
}
