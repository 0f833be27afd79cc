import { isStrictlyInside } from "../corpus/span";
import type { Lexicon } from "./lexicon";
import type { Lead } from "./proposals";

/** The numbers that the ranking weighs. None names a type, a language or a corpus. */
export interface Signals {
  /** The logit of the model's probability. */
  readonly model: number;
  /** The share of the text's stand-alone occurrences that are labelled with this type, as spelt or as stemmed. */
  readonly lexicon: number;
  /** The logarithm of how often they are, per 20,000 labels. */
  readonly frequency: number;
  /** 1 when it has the type of its outer entity. */
  readonly sameType: number;
  /** 1 when it ends where its outer entity ends. */
  readonly suffix: number;
  /** Both: mostly the head of the same mention, as "Smith" is in "John Smith". */
  readonly sameTypeSuffix: number;
  /** 1 when a word like "of" comes before it inside the outer entity. */
  readonly afterFunctionWord: number;
  /** How often even its most name-like word occurs outside all entities. */
  readonly ordinaryWords: number;
  /** The lexicon's belief in a longer lead of its type around it: "New Zealand" around "Zealand". */
  readonly partOfLonger: number;
}

const [LEAST_PROBABILITY, MOST_PROBABILITY] = [0.002, 0.999];
const [TYPICAL_LABELS, MOST_LABELS] = [20_000, 100];
const FUNCTION_WORD_SHARE = 0.8;

/** @param rivals The leads that cover its first token. */
export function signalsOf(lead: Lead, rivals: readonly Lead[], tokens: readonly string[], lexicon: Lexicon): Signals {
  const { start, end, type, outer, evidence } = lead;
  const probability = Math.min(Math.max(evidence.probability ?? 0, LEAST_PROBABILITY), MOST_PROBABILITY);
  const labelled = ((evidence.stemmed?.labelled ?? 0) * TYPICAL_LABELS) / Math.max(lexicon.stemmed.total, 1);
  const longer = rivals.filter(
    (rival) => rival.type === type && rival.outer === outer && isStrictlyInside(lead, rival),
  );
  return {
    model: Math.log(probability / (1 - probability)),
    lexicon: lexiconShare(lead),
    frequency: Math.log1p(Math.min(labelled, MOST_LABELS)),
    sameType: Number(type === outer.type),
    suffix: Number(end === outer.end),
    sameTypeSuffix: Number(type === outer.type && end === outer.end),
    afterFunctionWord: Number(start > outer.start && shareOutside(tokens[start - 1]!, lexicon) > FUNCTION_WORD_SHARE),
    ordinaryWords: Math.min(...tokens.slice(start, end).map((token) => shareOutside(token, lexicon))),
    partOfLonger: Math.max(0, ...longer.map(lexiconShare)),
  };
}

function lexiconShare({ evidence: { phrase, stemmed } }: Lead): number {
  return Math.max(...[phrase, stemmed].map((share) => (share ? share.labelled / Math.max(share.occurrences, 1) : 0)));
}

/** The share of a word's occurrences that lie outside all entities, shrunk towards 0 for a rare word. */
function shareOutside(token: string, lexicon: Lexicon): number {
  const { labels, occurrences } = lexicon.word(token);
  let outside = occurrences;
  for (const count of labels.values()) outside -= count;
  return Math.max(outside, 0) / (occurrences + 1);
}
