import type { Random } from "../models/random";

/** How far a sentence's length is blurred before sorting, so that its batch mates change from epoch to epoch. */
const BLUR = 0.2;

/** One epoch's batches, in random order. Each holds sentences of similar length, so that little is padded. */
export function epochBatches<T>(
  items: readonly T[],
  lengthOf: (item: T) => number,
  size: number,
  random: Random,
): T[][] {
  const sorted = items
    .map((item) => ({ item, key: (lengthOf(item) + 5) * (1 + BLUR * random.fraction()) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
  const count = Math.ceil(items.length / size);
  const boundary = (batch: number): number => Math.floor((batch * items.length) / count);
  return random.shuffled(
    Array.from({ length: count }, (_, batch) => sorted.slice(boundary(batch), boundary(batch + 1))),
  );
}
