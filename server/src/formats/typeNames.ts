import { distance } from "fastest-levenshtein";

/** A type is suspected only beside one that is this many times as common. */
const RARITY = 5;
const MOST_COMPARED = 50;

/** The types that a file uses, less those that look like a slip for a far commoner one, or respell any other. */
export function typesWithoutSlips(counts: ReadonlyMap<string, number>): Set<string> {
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const common = ranked.slice(0, MOST_COMPARED);
  const isSlip = ([type, count]: [string, number], rank: number): boolean =>
    common.some(
      ([other, otherCount], otherRank) =>
        (otherRank < rank && folded(type) === folded(other)) ||
        (otherCount >= RARITY * count && isSlipFor(type, other)),
    );
  return new Set(ranked.filter((entry, rank) => !isSlip(entry, rank)).map(([type]) => type));
}

function folded(type: string): string {
  return type
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[.,;:]$/, "");
}

/** Another case, or one letter dropped, added or swapped with the next. A changed letter may be meant: DNA, RNA. */
export function isSlipFor(typed: string, meant: string): boolean {
  const [a, b] = [folded(typed), folded(meant)];
  if (a === b || b.length < 3) return a === b;
  if (a.length !== b.length) return distance(a, b) === 1;
  return distance(a, b) === 2 && [...a].sort().join() === [...b].sort().join();
}

/** The types in order of how few edits turn the typed one into them. */
export function nearestFirst(types: Iterable<string>, typed: string): string[] {
  const edits = (type: string): number =>
    isSlipFor(typed, type)
      ? 0
      : distance(typed.toUpperCase(), type.toUpperCase()) / Math.max(typed.length, type.length);
  return [...types].sort((a, b) => edits(a) - edits(b));
}
