import { countEach, getOrCreate, sum } from "../base/collections";
import { sentencesOf, type Document } from "./document";
import { nested } from "./nesting";
import { widthOf } from "./span";

export interface Statistics {
  readonly documents: number;
  readonly sentences: number;
  readonly tokens: number;
  /** Distinct continuous (span, type) pairs. */
  readonly entities: number;
  /** Those strictly inside another. */
  readonly nested: number;
  readonly discontinuous: number;
  /** Entities by type, the commonest first. */
  readonly types: Record<string, number>;
  /** From 0 to 1. */
  readonly shareOfSentencesWithNesting: number;
  /** In tokens. */
  readonly meanEntityLength: number;
  readonly maxEntityLength: number;
}

export function statisticsOf(documents: readonly Document[]): Statistics {
  const sentences = sentencesOf(documents);
  const entities = sentences.flatMap((sentence) => sentence.entities);
  const nestedCounts = sentences.map((sentence) => nested(sentence.entities).length);
  const types = [...countEach(entities.map((entity) => entity.type))];
  return {
    documents: documents.length,
    sentences: sentences.length,
    tokens: sum(sentences.map((sentence) => sentence.tokens.length)),
    entities: entities.length,
    nested: sum(nestedCounts),
    discontinuous: sum(sentences.map((sentence) => sentence.discontinuous.length)),
    types: Object.fromEntries(types.sort((a, b) => b[1] - a[1])),
    shareOfSentencesWithNesting: nestedCounts.filter(Boolean).length / (sentences.length || 1),
    meanEntityLength: sum(entities.map(widthOf)) / (entities.length || 1),
    maxEntityLength: entities.reduce((longest, entity) => Math.max(longest, widthOf(entity)), 0),
  };
}

/** What a multi-source corpus is made of (Tsygankova et al. 2019). */
export interface Profile {
  readonly sources: readonly { source: string; documents: number; tokens: number; entities: number }[];
  /** A high ratio of total to distinct mentions warns that a model can learn the type by heart. */
  readonly mentions: readonly { type: string; total: number; distinct: number; ratio: number }[];
}

export function profileOf(sources: ReadonlyMap<string, readonly Document[]>): Profile {
  const formsByType = new Map<string, string[]>();
  for (const { tokens, entities } of sentencesOf([...sources.values()].flat())) {
    for (const { start, end, type } of entities)
      getOrCreate(formsByType, type, () => []).push(tokens.slice(start, end).join(" "));
  }
  return {
    sources: [...sources].map(([source, all]) => {
      const { documents, tokens, entities } = statisticsOf(all);
      return { source, documents, tokens, entities };
    }),
    mentions: [...formsByType]
      .map(([type, forms]) => {
        const distinct = new Set(forms).size;
        return { type, total: forms.length, distinct, ratio: forms.length / distinct };
      })
      .sort((a, b) => b.total - a.total),
  };
}
