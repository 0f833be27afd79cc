import type { LabelledSentence } from "../corpus/document";
import { compareEntities, sameSpan, type Candidate, type Entity, type ScoredEntity, type Span } from "../corpus/span";
import type { Learner } from "./learning";
import { decodeOuter } from "./outerEntities";
import { propose, type Evidence, type Proposal, type Sources } from "./proposals";
import { underRules, type Rule } from "./rules";
import { SpanIndex } from "./spanIndex";
import { sigmoid } from "./weights";

/** A score estimates a probability, and F1 peaks where that is about half the best F1 (Lipton et al., 2014). */
export const DEFAULT_THRESHOLD = 0.25;

/** Most proposals lie below this, too far for learning to lift them, so they need not be weighed again at each decision. */
const HOPELESS_LOG_ODDS = -5;

export interface Suggestion extends ScoredEntity {
  /** The narrowest entity around it. An outermost entity that the annotation seems to have missed has none. */
  readonly outer?: Entity;
  readonly evidence: Evidence;
}

export interface Decided {
  /** Entities that only the decisions file holds. They count as labels. */
  readonly accepted: readonly Entity[];
  /** Not offered again, with any type. */
  readonly rejected: readonly Span[];
}

export interface Selection {
  readonly rules?: readonly Rule[];
  readonly decided?: Decided;
  /** What the decisions so far have taught. Without it, the default ranking. */
  readonly learner?: Learner;
  /** The lowest score to keep. */
  readonly threshold?: number;
}

export type SuggestOptions = Omit<Sources, "added"> & Selection;

/** The entities that seem to lie, unlabelled, inside a sentence's labelled ones. In reading order; none cross. */
export function suggestInner(sentence: LabelledSentence, options: SuggestOptions): Suggestion[] {
  const labelled = withAccepted(sentence, options.decided);
  return select(propose(labelled, { ...options, added: options.learner?.added }), labelled, options);
}

/** Nestling's decoding of bare text: the model's outermost entities, then what the ranking finds inside them. */
export function decodeDefault(
  tokens: readonly string[],
  candidates: readonly Candidate[],
  options: Pick<SuggestOptions, "lexicon" | "threshold" | "ranking">,
): ScoredEntity[] {
  const outer = decodeOuter(candidates);
  const inner = suggestInner({ tokens, entities: outer }, { ...options, candidates });
  return [...outer, ...inner.map(({ start, end, type, score }) => ({ start, end, type, score }))].sort(compareEntities);
}

export function withAccepted(sentence: LabelledSentence, decided: Decided | undefined): LabelledSentence {
  if (!decided?.accepted.length) return sentence;
  return { tokens: sentence.tokens, entities: [...sentence.entities, ...decided.accepted].sort(compareEntities) };
}

/** Best first, keeps each proposal that fits with the labels, the decisions, the rules and the better proposals. */
export function select(proposals: readonly Proposal[], sentence: LabelledSentence, selection: Selection): Suggestion[] {
  const { rules = [], decided, learner, threshold = DEFAULT_THRESHOLD } = selection;
  const least = Math.log(threshold / (1 - threshold));
  const likely: Suggestion[] = [];
  for (const proposal of proposals) {
    const { start, end, type, outer, evidence, logOdds } = proposal;
    if (logOdds < Math.min(HOPELESS_LOG_ODDS, least)) continue;
    const learnt = logOdds + (learner?.adjustment(proposal, sentence.tokens) ?? 0);
    // Learning may lower a score, but hides nothing: a rejection must not reach into another document.
    if (Math.max(logOdds, learnt) < least || decided?.rejected.some((span) => sameSpan(span, proposal))) continue;
    const score = sigmoid(learnt);
    likely.push({ start, end, type, score, outer, evidence });
  }
  if (likely.length === 0) return likely;

  const labelled = new SpanIndex(sentence.entities);
  const kept = new SpanIndex<Span>();
  const suggestions: Suggestion[] = [];
  for (const each of likely.sort((a, b) => b.score - a.score || compareEntities(a, b))) {
    const suggestion = underRules(each, labelled.covering(each.start), rules);
    if (!suggestion || labelled.clashesWith(suggestion) || kept.clashesWith(suggestion)) continue;
    kept.add(suggestion);
    suggestions.push(suggestion);
  }
  return suggestions.sort(compareEntities);
}
