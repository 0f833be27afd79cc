import { isStrictlyInside, widthOf } from "../corpus/span";
import type { Lead, Share, Sources } from "./proposals";

/** The numbers that the ranking weighs. None names a type, a language or a corpus. */
export interface Signals {
  /** The logit of the model's probability. */
  readonly model: number;
  /** The same where it has its outer entity's type, which a model trained on flat labels overrates. */
  readonly modelOnSameType: number;
  /** The model's belief in a longer lead of its type around it. */
  readonly modelOnLonger: number;
  /** The share of the text's stand-alone occurrences that are labelled with this type, as spelt or as stemmed. */
  readonly share: number;
  /** The stemmed share, shrunk towards 0 for a rare text. */
  readonly cautiousShare: number;
  /** The logarithm of how often the text is so labelled, per 20,000 labels. */
  readonly frequency: number;
  /** The lexicon's belief in a longer lead around it: "New Zealand" around "Zealand". */
  readonly shareOfLonger: number;
  /** 1 when it has its outer entity's type and no word like "of" sets it apart: often the same mention, cut short. */
  readonly sameType: number;
  /** 1 when it ends where its outer entity ends. */
  readonly suffix: number;
  /** 1 when it does so with the same type: "cells" in "T cells". */
  readonly sameTypeSuffix: number;
  /** 1 when, besides, every word of the outer entity has a capital: "Smith" in "John Smith". */
  readonly surname: number;
  /** How often an entity follows the word before it, inside the outer entity. */
  readonly wordBefore: number;
  /** How often an entity precedes the word after it, inside the outer entity. */
  readonly wordAfter: number;
  /** The logarithm of how often an entity that has its first word begins with it. */
  readonly firstWord: number;
  /** 1 when one of its words begins with a capital. */
  readonly capital: number;
  /** 1 when it is a bare number: "39" in "39 years". */
  readonly number: number;
  /** 1 when it opens a name of its own type, and a great many other names too: "Mr." in "Mr. Darcy". */
  readonly title: number;
}

const [LEAST_PROBABILITY, MOST_PROBABILITY] = [0.002, 0.999];
const [TYPICAL_LABELS, MOST_LABELS] = [20_000, 100];
const FUNCTION_WORD_SHARE = 0.8;
const TITLE_VERSATILITY = 0.015;

/** @param rivals The leads that cover its first token. */
export function signalsOf(
  lead: Lead,
  rivals: readonly Lead[],
  tokens: readonly string[],
  { lexicon, candidates }: Sources,
): Signals {
  const { start, end, type, outer, evidence } = lead;
  const probability = Math.min(Math.max(evidence.probability ?? 0, LEAST_PROBABILITY), MOST_PROBABILITY);
  const model = candidates ? Math.log(probability / (1 - probability)) : 0;
  const { labelled, occurrences } = evidence.stemmed ?? { labelled: 0, occurrences: 0 };
  const longer = rivals.filter((rival) => rival.outer === outer && isStrictlyInside(lead, rival));
  const [hasOuterType, isSuffix] = [type === outer.type, end === outer.end];

  const words = tokens.slice(start, end);
  const first = lexicon.words.get(words[0]!);
  const previous = start > outer.start ? lexicon.words.get(tokens[start - 1]!) : undefined;
  const next = isSuffix ? undefined : lexicon.words.get(tokens[end]!);
  const isSetApart = previous && (previous.all - previous.inside) / (previous.all + 1) > FUNCTION_WORD_SHARE;
  const opensName = !previous && widthOf(lead) === 1 && tokens.slice(start, end + 1).every(isCapitalised);
  return {
    model,
    modelOnSameType: hasOuterType ? model : 0,
    modelOnLonger: Math.max(0, ...longer.map((rival) => (rival.type === type && rival.evidence.probability) || 0)),
    share: shareOf(lead),
    cautiousShare: labelled / (occurrences + 1),
    frequency: Math.log1p(Math.min((labelled * TYPICAL_LABELS) / Math.max(lexicon.stemmed.total, 1), MOST_LABELS)),
    shareOfLonger: Math.max(0, ...longer.map(shareOf)),
    sameType: Number(hasOuterType && !isSetApart),
    suffix: Number(isSuffix),
    sameTypeSuffix: Number(hasOuterType && isSuffix),
    surname: Number(hasOuterType && isSuffix && tokens.slice(outer.start, outer.end).every(isCapitalised)),
    wordBefore: previous ? Math.sqrt(previous.before / (previous.all + 1)) : 0,
    wordAfter: next ? Math.sqrt(next.after / (next.all + 1)) : 0,
    firstWord: Math.log((first.first + 0.5) / (first.inside + 1)),
    capital: Number(words.some(isCapitalised)),
    number: Number(words.every((word) => /^[\d.,]+$/.test(word))),
    title: Number(hasOuterType && opensName && lexicon.phrases.versatilityOf(words[0]!) > TITLE_VERSATILITY),
  };
}

function shareOf({ evidence: { phrase, stemmed } }: Lead): number {
  const ratio = (share?: Share): number => (share ? share.labelled / Math.max(share.occurrences, 1) : 0);
  return Math.max(ratio(phrase), ratio(stemmed));
}

function isCapitalised(word: string): boolean {
  return /^\p{Lu}/u.test(word);
}
