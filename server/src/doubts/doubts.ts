import { overlaps, sameEntity, sameSpan, type Entity, type Span } from "../corpus/span";
import type { LikelyEntity, Opinion } from "./opinion";

export type DoubtKind = "missing" | "spurious" | "mistyped" | "misbounded";

/** An outermost label that is probably wrong, or absent, with its likeliest correction. */
export interface Doubt {
  readonly kind: DoubtKind;
  readonly label: Entity | null;
  readonly instead: Entity | null;
  /** From 0 to 1. It ranks doubts, and is no calibrated probability. */
  readonly score: number;
}

/** No opinion is taken to be surer than this, since a tagger is often wrong in ways that it cannot know of. */
const FLOOR = 0.01;
/** The odds that any one label is wrong. */
const PRIOR_ODDS = 0.02;
/** How much a sure correction counts, against an unlikely label. Both were tuned on injected errors: see bench/doubts. */
const SURE = 0.25;

/** A correction is listed if it is at least so likely, against the label. */
const LEAST_RIVAL = 0.01;

/** The places where the opinion has a rival to the labels, likeliest first. No two concern the same words. */
export function doubtsIn(labels: readonly Entity[], { entities, outside }: Opinion): Doubt[] {
  const ofNothing = ({ start, end }: Span): number => Math.min(...outside.slice(start, end));
  const ofLabel = (label: Entity): number => entities.find((each) => sameEntity(each, label))?.probability ?? 0;
  const doubt = (label: Entity | null, instead: LikelyEntity | null): Doubt[] => {
    const given = label ? ofLabel(label) : ofNothing(instead!);
    const other = instead ? instead.probability : ofNothing(label!);
    if (other < LEAST_RIVAL * given) return [];
    // Both must hold: the label is unlikely, and the correction is likely.
    const odds = (PRIOR_ODDS * other) / ((given + FLOOR) ** (1 - SURE) * (1 - other + FLOOR) ** SURE);
    const correction = instead && { start: instead.start, end: instead.end, type: instead.type };
    return [{ kind: kindOf(label, instead), label, instead: correction, score: odds / (1 + odds) }];
  };
  const all = [
    ...labels.flatMap((label) => doubt(label, null)),
    ...entities.flatMap((instead) => {
      const touched = labels.filter((label) => overlaps(label, instead));
      if (touched.some((label) => sameEntity(label, instead))) return [];
      return doubt(touched.toSorted((a, b) => ofLabel(b) - ofLabel(a))[0] ?? null, instead);
    }),
  ].sort((a, b) => b.score - a.score);
  const kept: Doubt[] = [];
  for (const each of all) if (!kept.some((other) => overlaps(extentOf(other), extentOf(each)))) kept.push(each);
  return kept;
}

export function extentOf({ label, instead }: Doubt): Span {
  const [one, other] = [(label ?? instead)!, (instead ?? label)!];
  return { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}

function kindOf(label: Entity | null, instead: Entity | null): DoubtKind {
  if (!label || !instead) return label ? "spurious" : "missing";
  return sameSpan(label, instead) ? "mistyped" : "misbounded";
}
