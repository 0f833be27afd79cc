import { countEach, groupBy, sum } from "../base/collections";
import { sameEntity, type Entity } from "../corpus/span";
import { totalOf, type Counts } from "./counts";
import { differencesBetween, type DifferenceKind } from "./differences";
import { clusteredF1 } from "./intervals";

/** Some words that two people have both read, with the entities that each found there. */
export interface Read {
  readonly first: readonly Entity[];
  readonly second: readonly Entity[];
  /** How many spans could have been marked. */
  readonly candidates: number;
}

export interface PairwiseF1 {
  /** From 0 to 1, and 0 where neither marked anything. */
  readonly f1: number;
  /** Of 95%. */
  readonly interval: { readonly low: number; readonly high: number };
  /** The entities that both marked, and those that each marked in all. */
  readonly both: number;
  readonly marked: readonly [number, number];
}

export interface AgreementScores extends PairwiseF1 {
  /** Krippendorff's α. Null where every span got the same value. */
  readonly alpha: number | null;
  readonly types: Readonly<Record<string, PairwiseF1>>;
  readonly disagreements: Readonly<Record<DifferenceKind, number>>;
}

export function scoreAgreement(reads: readonly Read[]): AgreementScores {
  const types = new Set(reads.flatMap(({ first, second }) => [...first, ...second].map(({ type }) => type)));
  const kinds = countEach(
    reads.flatMap(({ first, second }) => differencesBetween(first, second).map(({ kind }) => kind)),
  );
  const count = (kind: DifferenceKind): number => kinds.get(kind) ?? 0;
  return {
    ...pairwiseF1(reads),
    alpha: krippendorffsAlpha(reads),
    types: Object.fromEntries([...types].sort().map((type) => [type, pairwiseF1(reads, type)])),
    disagreements: { presence: count("presence"), type: count("type"), boundary: count("boundary") },
  };
}

function pairwiseF1(reads: readonly Read[], type?: string): PairwiseF1 {
  const counts = reads.map((read): Counts => {
    const [first, second] = [read.first, read.second].map((all) =>
      all.filter((each) => (type ?? each.type) === each.type),
    ) as [Entity[], Entity[]];
    const correct = first.filter((one) => second.some((other) => sameEntity(one, other))).length;
    return { gold: first.length, predicted: second.length, correct };
  });
  const { correct, predicted, gold } = totalOf(counts);
  const { value, interval } = clusteredF1(counts);
  return {
    f1: value,
    interval: { low: interval[0], high: interval[1] },
    both: correct,
    marked: [gold, predicted],
  };
}

/** Nominal, for two coders. Each candidate span is a unit, whose value is its types, or none. */
function krippendorffsAlpha(reads: readonly Read[]): number | null {
  const valuesOf = (entities: readonly Entity[]): Map<string, string> =>
    new Map(
      [...groupBy(entities, ({ start, end }) => `${start} ${end}`)].map(([span, all]) => [
        span,
        all
          .map(({ type }) => type)
          .sort()
          .join("|"),
      ]),
    );
  const marks: string[] = [];
  let [values, differing] = [0, 0];
  for (const read of reads) {
    const [first, second] = [valuesOf(read.first), valuesOf(read.second)];
    const spans = [...new Set([...first.keys(), ...second.keys()])];
    values += 2 * Math.max(read.candidates, spans.length);
    differing += 2 * spans.filter((span) => first.get(span) !== second.get(span)).length;
    marks.push(...first.values(), ...second.values());
  }
  const byChance = sum([values - marks.length, ...countEach(marks).values()].map((count) => count * (values - count)));
  return byChance === 0 ? null : 1 - ((values - 1) * differing) / byChance;
}
