import type { LabelledSentence } from "../corpus/document";
import { entityKey, type Candidate, type Entity } from "../corpus/span";
import type { Lexicon } from "./lexicon";
import type { Phrases } from "./phrases";
import { signalsOf, type Signals } from "./signals";
import { SpanIndex } from "./spanIndex";
import { defaultRanking, weigh, type Backing, type Ranking } from "./weights";

/** How often a text stands alone as an entity of one type, and how often it stands alone at all. */
export interface Share {
  readonly labelled: number;
  readonly occurrences: number;
}

export interface Evidence {
  /** The model's probability for this type. */
  readonly probability?: number;
  /** The text as it is spelt. */
  readonly phrase?: Share;
  /** The text in any letter case and inflection. */
  readonly stemmed?: Share;
  /** How often the user has added this text inside other entities. */
  readonly added?: Share;
}

/** A span and type inside a labelled entity that something speaks for. */
export interface Lead extends Entity {
  /** The narrowest labelled entity around it. */
  readonly outer: Entity;
  readonly evidence: Evidence;
}

export interface Proposal extends Lead {
  readonly backing: Backing;
  readonly signals: Signals;
  /** That it is an entity, by the default ranking. */
  readonly logOdds: number;
}

export interface Sources {
  readonly lexicon: Lexicon;
  /** A model's view of the sentence. Without it the lexicon decides alone. */
  readonly candidates?: readonly Candidate[];
  /** Inner entities that the user added where nothing was suggested. */
  readonly added?: Phrases;
  /** Other weights than the default, for fitting them. */
  readonly ranking?: Ranking;
}

/** A text that the user has added starts out more likely than not, whatever else is known of it. */
const ADDED_LOG_ODDS = 0.5;

/** Everything worth weighing inside the sentence's entities, whether or not it is labelled or decided already. */
export function propose(sentence: LabelledSentence, sources: Sources): Proposal[] {
  const { lexicon, candidates, added, ranking = defaultRanking } = sources;
  if (sentence.entities.length === 0) return [];
  const labelled = new SpanIndex(sentence.entities);
  const leads = new Map<string, Lead>();
  const note = ({ start, end, type }: Entity, evidence: Evidence): void => {
    const outer = labelled.parentOf({ start, end });
    if (!outer) return;
    const key = entityKey({ start, end, type });
    leads.set(key, { start, end, type, outer, evidence: { ...leads.get(key)?.evidence, ...evidence } });
  };

  for (const candidate of candidates ?? []) note(candidate, { probability: candidate.probability });
  for (const [source, phrases] of Object.entries({ phrase: lexicon.phrases, stemmed: lexicon.stemmed, added })) {
    for (const { start, end, usage } of phrases?.matches(sentence.tokens) ?? []) {
      const { labels, occurrences } = usage;
      for (const [type, labelled] of labels) note({ start, end, type }, { [source]: { labelled, occurrences } });
    }
  }

  const rivals = new SpanIndex(leads.values());
  return [...leads.values()].map((lead) => {
    const signals = signalsOf(lead, rivals.covering(lead.start), sentence.tokens, sources);
    const { start, end, type, outer, evidence } = lead;
    const backing = !candidates ? "lexicon" : (evidence.phrase ?? evidence.stemmed) ? "both" : "model";
    const logOdds = Math.max(weigh(signals, ranking[backing]), evidence.added ? ADDED_LOG_ODDS : -Infinity);
    return { start, end, type, outer, evidence, backing, signals, logOdds };
  });
}
