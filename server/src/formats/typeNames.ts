/** A type is suspected only beside one that is this many times as common. */
const RARITY = 5;
const MOST_COMPARED = 50;

/** The types that a file uses, less those that look like a slip for a far commoner one. */
export function typesWithoutSlips(counts: ReadonlyMap<string, number>): Set<string> {
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const common = ranked.slice(0, MOST_COMPARED);
  const isSlip = ([type, count]: [string, number]): boolean =>
    common.some(([other, otherCount]) => otherCount >= RARITY * count && isSlipFor(type, other));
  return new Set(ranked.filter((entry) => !isSlip(entry)).map(([type]) => type));
}

/** Another case, or one letter dropped, added or swapped with the next. A changed letter may be meant: DNA, RNA. */
export function isSlipFor(typed: string, meant: string): boolean {
  const [a, b] = [typed.toUpperCase(), meant.toUpperCase()];
  if (a === b) return true;
  if (b.length < 3) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const [x, y] = [a.slice(at), b.slice(at)];
  return x === y.slice(1) || x.slice(1) === y || x === y.slice(1, 2) + y.slice(0, 1) + y.slice(2);
}

/** From 0 to 1: the share of letters that two names have in common, with a bonus for the same first one. */
export function likeness(a: string, b: string): number {
  const [x, y] = [a.toUpperCase(), b.toUpperCase()];
  const shared = [...x].filter((letter) => y.includes(letter)).length + Number(x[0] === y[0]);
  return shared / (Math.max(x.length, y.length) + 1);
}
