import { LRUCache } from "lru-cache";
import type { LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { underRules, type Rule } from "../corpus/rules";
import { compareEntities, contains, widthOf } from "../corpus/span";
import type { Candidate, Entity, ScoredEntity, Span } from "../corpus/span";
import { Candidates } from "./candidates";
import { Learner, type Lesson } from "./learner";
import type { Lexicon } from "./lexicon";
import { Names } from "./names";
import { OuterContext } from "./outerContext";
import { inside, keyOf, outerText, type OuterText } from "./outerText";
import { SpanIndex } from "./spanIndex";
import { defaultPrior, inOrder, sigmoid, type Prior } from "./weights";

/** A score estimates a probability, and F1 peaks where that is about half the best F1 (Lipton et al., 2014). */
export const DEFAULT_THRESHOLD = 0.25;

/** What a model adds varies much from corpus to corpus, so it starts with little say and the answers give it more. */
const FIRST_TRUST = 0.4;

/** About 200 MB. */
const CACHED_SPANS = 250_000;

export interface Suggestion extends ScoredEntity {
  /** The narrowest label around it. An outermost entity that the annotation seems to have missed has none. */
  readonly outer?: Entity;
}

/** A sentence with what has been decided about it. */
export interface DecidedSentence extends LabelledSentence {
  /** Not offered again, with any type unless the rejection says so. */
  readonly rejected?: readonly (Entity & { readonly typeOnly?: boolean })[];
  /** Nothing is suggested at or inside these. */
  readonly settled?: readonly Span[];
}

export interface Selection {
  /** A model's view of the sentence. */
  readonly predictions?: readonly Candidate[];
  readonly rules?: readonly Rule[];
  /** The lowest score to keep. */
  readonly threshold?: number;
}

export interface RankerOptions {
  readonly prior?: Prior;
  /** How much a model's opinion counts before there are answers, from 0 to 1. */
  readonly trust?: number;
}

/** Scores what may lie inside outer entities. Every suggestion in Nestling comes from `suggest`. */
export class Ranker {
  /** Those that it has learnt. */
  lessons: readonly Lesson[] = [];
  private readonly names: Names;
  private readonly prior: Prior<number[]>;
  private readonly trust: number;
  private readonly cache = new LRUCache<string, Candidates>({
    maxSize: CACHED_SPANS,
    sizeCalculation: ({ spans }) => spans.length + 1,
  });
  private learner: Learner;

  /** Make a new one when the lexicon has changed. */
  constructor(
    readonly lexicon: Lexicon,
    { prior = defaultPrior, trust = FIRST_TRUST }: RankerOptions = {},
  ) {
    this.names = new Names(lexicon);
    this.prior = inOrder(prior);
    this.trust = trust;
    this.learner = this.newLearner();
  }

  /** Takes all the lessons that stand, oldest first. If they go on from the last call's, only the new ones cost time. */
  learn(lessons: readonly Lesson[]): void {
    const goesOn = this.lessons.every((lesson, index) => lesson === lessons[index]);
    if (!goesOn) this.learner = this.newLearner();
    for (const lesson of lessons.slice(goesOn ? this.lessons.length : 0))
      this.learner.learn(lesson, this.candidatesIn(lesson));
    this.lessons = lessons;
  }

  /** The entities that seem to lie, unlabelled, inside a sentence's labels. In reading order; none cross. */
  suggest(sentence: DecidedSentence, selection: Selection = {}): Suggestion[] {
    const outers = outermost(sentence.entities).filter(
      (outer) => widthOf(outer) > 1 && !sentence.settled?.some((span) => contains(span, outer)),
    );
    const scored = outers.flatMap((outer) => this.score(sentence.tokens, outer, selection));
    return select(scored, sentence, selection);
  }

  /** Each span inside one outer entity that reaches the threshold, with its likeliest type. */
  score(tokens: readonly string[], outer: Entity, selection: Selection): ScoredEntity[] {
    const { threshold = DEFAULT_THRESHOLD } = selection;
    const candidates = this.candidatesIn(outerText(tokens, outer));
    const predictions = selection.predictions && inside(outer, selection.predictions);
    const least = Math.log(threshold / (1 - threshold));
    const scored: ScoredEntity[] = [];
    candidates.spans.forEach(({ start, end }, index) => {
      const logOdds = this.learner.logOdds(candidates, index, predictions);
      let best = 0;
      for (let type = 1; type < logOdds.length; type++) if (logOdds[type]! > logOdds[best]!) best = type;
      if (logOdds[best]! < least) return;
      scored.push({
        start: outer.start + start,
        end: outer.start + end,
        type: this.learner.types[best]!,
        score: sigmoid(logOdds[best]!),
      });
    });
    return scored;
  }

  candidatesIn(outer: OuterText): Candidates {
    const key = keyOf(outer);
    let candidates = this.cache.get(key);
    if (!candidates) {
      candidates = new Candidates(new OuterContext(outer, this.lexicon, this.names), this.prior);
      this.cache.set(key, candidates);
    }
    return candidates;
  }

  private newLearner(): Learner {
    return new Learner(this.prior, this.names.types, this.trust);
  }
}

/** Best first, keeps each scored span that fits with the labels, the decisions, the rules and the better ones. */
export function select(scored: readonly ScoredEntity[], sentence: DecidedSentence, selection: Selection): Suggestion[] {
  const { rules = [], threshold = DEFAULT_THRESHOLD } = selection;
  const likely = scored.filter((each) => each.score >= threshold);
  if (likely.length === 0) return [];
  const labelled = new SpanIndex(sentence.entities);
  const kept = new SpanIndex<Span>();
  const suggestions: Suggestion[] = [];
  for (const each of likely.sort((a, b) => b.score - a.score || compareEntities(a, b))) {
    const suggestion = underRules(each, labelled.covering(each.start), rules);
    if (
      !suggestion ||
      !isOpen(suggestion, sentence) ||
      labelled.clashesWith(suggestion) ||
      kept.clashesWith(suggestion)
    )
      continue;
    kept.add(suggestion);
    suggestions.push({ ...suggestion, outer: labelled.parentOf(suggestion) });
  }
  return suggestions.sort(compareEntities);
}

/** Whether no decision has settled this span. */
export function isOpen({ start, end, type }: Entity, { rejected, settled }: DecidedSentence): boolean {
  return (
    !rejected?.some((span) => span.start === start && span.end === end && (!span.typeOnly || span.type === type)) &&
    !settled?.some((span) => span.start <= start && end <= span.end)
  );
}
