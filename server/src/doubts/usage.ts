/** Features that say how the same word, or the same place in a table, is labelled in other sentences. */
import { groupBy } from "../base/collections";
import { mix } from "../base/hashing";
import { POSITIONS } from "./tagger";

export const USAGE_WIDTH = 2;

/** The tokens that have one key, for each key that several have. */
export function groupsOf(keys: Int32Array): number[][] {
  return [...groupBy(keys.keys(), (token) => keys[token]).values()].filter(({ length }) => length > 1);
}

export interface Tokens {
  /** For each token, its state as the tagger numbers them, or -1 if its label must not be seen. */
  readonly states: Int32Array;
  readonly sentenceOf: Int32Array;
}

/** Calls `write` for each token that has labelled fellows outside its own sentence. */
export function describeUsage(
  groups: readonly (readonly number[])[],
  { states, sentenceOf }: Tokens,
  write: (token: number, ofState: number, ofType: number) => void,
): void {
  const counts = new Map<number, number>();
  const count = (token: number, change: number): void => {
    if (states[token]! >= 0) counts.set(states[token]!, (counts.get(states[token]!) ?? 0) + change);
  };
  for (const group of groups) {
    counts.clear();
    for (const token of group) count(token, +1);
    for (let from = 0, to = 0; from < group.length; from = to) {
      while (to < group.length && sentenceOf[group[to]!] === sentenceOf[group[from]!]) count(group[to++]!, -1);
      const usage = summaryOf(counts);
      for (let index = from; index < to; index++) {
        if (usage) write(group[index]!, ...usage);
        count(group[index]!, +1);
      }
    }
  }
}

/** The commonest state and its type, each with how common and how unrivalled it is. */
function summaryOf(counts: ReadonlyMap<number, number>): [number, number] | undefined {
  const typeOf = (state: number): number => (state === 0 ? -1 : Math.floor(state / POSITIONS));
  let [best, most, total, ofType] = [0, 0, 0, 0];
  for (const [state, count] of counts) {
    total += count;
    if (count > most) [best, most] = [state, count];
  }
  if (total === 0) return undefined;
  for (const [state, count] of counts) if (typeOf(state) === typeOf(best)) ofType += count;
  const strength = (count: number): number =>
    4 * (count === total ? 2 : Number(count > 0.75 * total)) + Math.min(3, Math.ceil(Math.log2(count) / 1.5));
  return [mix(best, strength(most)), mix(typeOf(best), strength(ofType))];
}
