export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    // Most groups stay this small, and pushing onto an empty array reserves room for seventeen.
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}

export function countEach<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Of equally common items, the first. */
export function commonest<Item>(items: Iterable<Item>): Item | undefined {
  return [...countEach(items)].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** From 0 to 1, and 0 for no items. */
export function shareOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}

export function sameItems<Item>(
  a: readonly Item[],
  b: readonly Item[],
  same: (a: Item, b: Item) => boolean = (a, b) => a === b,
): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => same(item, b[index]!)));
}

/** The highest first, without sorting the rest. Of equal ones, the earlier. */
export function topBy<Item>(
  items: Iterable<Item>,
  count: number,
  valueOf: (item: Item) => number,
  isWanted: (item: Item) => boolean = () => true,
): Item[] {
  const top: Item[] = [];
  let least = -Infinity;
  for (const item of items) {
    const value = valueOf(item);
    if (value <= least || !isWanted(item)) continue;
    top.splice(
      firstIndexWhere(top.length, (at) => valueOf(top[at]!) < value),
      0,
      item,
    );
    if (top.length > count) top.pop();
    if (top.length === count) least = valueOf(top.at(-1)!);
  }
  return top;
}

/** Binary search: the first index below `length` from which `test` holds, or `length`. */
export function firstIndexWhere(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many items two lists have in common at the start, and then how many of the rest at the end. */
export interface Ends {
  readonly head: number;
  readonly tail: number;
}

export function sharedEnds<Item>(
  a: readonly Item[],
  b: readonly Item[],
  same: (a: Item, b: Item) => boolean = (a, b) => a === b,
): Ends {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && same(a[head]!, b[head]!)) head++;
  while (head + tail < shorter && same(a[a.length - 1 - tail]!, b[b.length - 1 - tail]!)) tail++;
  return { head, tail };
}

export function between<Item>(items: readonly Item[], { head, tail }: Ends): Item[] {
  return items.slice(head, items.length - tail);
}

export function withMiddle<Item>(items: readonly Item[], { head, tail }: Ends, middle: readonly Item[]): Item[] {
  return items.slice(0, head).concat(middle, items.slice(items.length - tail));
}
