import { decodeNested } from "../corpus/decoding";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { compareEntities, overlaps, sameSpan, type Candidate } from "../corpus/span";
import { suggestInner, withAccepted, type Decided, type SuggestOptions, type Suggestion } from "./ranking";

/** Annotators are right more often than a model, so it must be this sure before it contradicts them. */
const CONTRADICTING_PROBABILITY = 0.9;

export interface MissedOptions {
  readonly candidates?: readonly Candidate[];
  readonly decided?: Decided;
  readonly threshold?: number;
  /** Nobody has annotated the file, so there is nobody to contradict. */
  readonly unlabelled?: boolean;
}

/** The outermost entities that a model finds where nothing is labelled. */
export function suggestMissed(sentence: LabelledSentence, options: MissedOptions): Suggestion[] {
  const { candidates = [], decided, threshold = 0, unlabelled } = options;
  const least = Math.max(threshold, unlabelled ? 0 : CONTRADICTING_PROBABILITY);
  const { entities } = withAccepted(sentence, decided);
  const open = candidates.filter(
    (candidate) =>
      candidate.logOdds > 0 &&
      candidate.probability >= least &&
      !entities.some((label) => overlaps(label, candidate)) &&
      !decided?.rejected.some((span) => sameSpan(span, candidate)),
  );
  if (open.length === 0) return [];
  return outermost(decodeNested(open)).map((entity) => ({ ...entity, evidence: { probability: entity.score } }));
}

/** The missed entities, and what lies inside both them and the labelled ones. */
export function suggestAll(sentence: LabelledSentence, options: SuggestOptions & MissedOptions): Suggestion[] {
  const missed = suggestMissed(sentence, options);
  const entities = [...sentence.entities, ...missed];
  return [...missed, ...suggestInner({ tokens: sentence.tokens, entities }, options)].sort(compareEntities);
}
