import { decodeFlat } from "../corpus/decoding";
import type { LabelledSentence } from "../corpus/document";
import { parentOf } from "../corpus/nesting";
import {
  compareEntities,
  crosses,
  entityKey,
  sameSpan,
  type Candidate,
  type Entity,
  type ScoredEntity,
  type Span,
} from "../corpus/span";
import type { Lexicon } from "./lexicon";
import { underRules, type Rule } from "./rules";

export const DEFAULT_THRESHOLD = 0.5;

export interface Suggestion extends ScoredEntity {
  /** The narrowest labelled entity around it. */
  readonly outer: Entity;
  readonly evidence: Evidence;
}

export interface Evidence {
  /** The model's log-odds of this type against `none`. */
  readonly modelLogOdds?: number;
  /** How often the text stands alone with this type, and how often it stands alone at all. */
  readonly lexicon?: { readonly labelled: number; readonly occurrences: number };
  /** It ends where an outer entity of its own type ends, as "Smith" does in "John Smith". */
  readonly sameTypeSuffix: boolean;
}

export interface RankingOptions {
  readonly lexicon: Lexicon;
  /** The lowest score to keep. */
  readonly threshold?: number;
}

export interface SuggestOptions extends RankingOptions {
  /** A model's view of the sentence. Without it the lexicon decides alone. */
  readonly candidates?: readonly Candidate[];
  readonly rules?: readonly Rule[];
  /** Entities that only the decisions file holds count as labels, and rejected spans are not offered again. */
  readonly decided?: { readonly accepted: readonly Entity[]; readonly rejected: readonly Span[] };
}

/** The entities that seem to lie, unlabelled, inside a sentence's labelled ones. In reading order; none cross. */
export function suggestInner(sentence: LabelledSentence, options: SuggestOptions): Suggestion[] {
  const { lexicon, candidates, rules = [], decided, threshold = DEFAULT_THRESHOLD } = options;
  const labelled = [...sentence.entities, ...(decided?.accepted ?? [])];
  if (labelled.length === 0) return [];

  const found = new Map<string, Entity & Omit<Evidence, "sameTypeSuffix">>();
  for (const { start, end, type, logOdds } of candidates ?? []) {
    found.set(entityKey({ start, end, type }), { start, end, type, modelLogOdds: logOdds });
  }
  for (const { start, end, usage: entry } of lexicon.phrases.matches(sentence.tokens)) {
    for (const [type, count] of entry.labels) {
      const key = entityKey({ start, end, type });
      found.set(key, {
        start,
        end,
        type,
        ...found.get(key),
        lexicon: { labelled: count, occurrences: entry.occurrences },
      });
    }
  }

  const proposals: Suggestion[] = [];
  for (const { start, end, type, ...support } of found.values()) {
    const outer = parentOf({ start, end }, labelled);
    if (!outer || decided?.rejected.some((span) => sameSpan(span, { start, end }))) continue;
    const evidence = { ...support, sameTypeSuffix: type === outer.type && end === outer.end };
    const score = 1 / (1 + Math.exp(-logOddsOf(evidence, candidates !== undefined)));
    if (score >= threshold) proposals.push({ start, end, type, score, outer, evidence });
  }

  const kept: Suggestion[] = [];
  for (const proposal of proposals.sort((a, b) => b.score - a.score || compareEntities(a, b))) {
    const clashes = (other: Span): boolean => sameSpan(proposal, other) || crosses(proposal, other);
    if (!labelled.some(clashes) && !kept.some(clashes)) kept.push(proposal);
  }
  return kept.flatMap((suggestion) => underRules(suggestion, labelled, rules) ?? []).sort(compareEntities);
}

/** Nestling's decoding of bare text: the model's likeliest flat entities, then what the ranking finds inside them. */
export function decodeDefault(
  tokens: readonly string[],
  candidates: readonly Candidate[],
  options: RankingOptions,
): ScoredEntity[] {
  const outer = decodeFlat(candidates);
  const inner = suggestInner({ tokens, entities: outer }, { ...options, candidates });
  return [...outer, ...inner.map(({ start, end, type, score }) => ({ start, end, type, score }))].sort(compareEntities);
}

function logOddsOf({ modelLogOdds = -6, lexicon, sameTypeSuffix }: Evidence, hasModel: boolean): number {
  const share = lexicon ? lexicon.labelled / lexicon.occurrences : 0;
  const suffixPenalty = sameTypeSuffix ? 4 : 0;
  return (hasModel ? modelLogOdds + (share >= 0.5 ? 3 : 0) - 2 : 3 * (share - 0.5)) - suffixPenalty;
}
