import type { LabelledSentence } from "../corpus/document";
import type { Entity } from "../corpus/span";

/** `entities` are its outermost labels. */
export interface SentenceInDocument extends LabelledSentence {
  /** The same for the sentences of one document. */
  readonly document: string;
}

export interface LikelyEntity extends Entity {
  readonly probability: number;
}

/** What a model that was not trained on a sentence makes of it. */
export interface Opinion {
  readonly entities: readonly LikelyEntity[];
  /** For each token, the probability that it is in no entity. */
  readonly outside: readonly number[];
}

/** From a span model, which scores each span alone. */
export function opinionFrom(entities: readonly LikelyEntity[], tokens: readonly string[]): Opinion {
  const outside = tokens.map(() => 1);
  for (const { start, end, probability } of entities)
    for (let token = start; token < end; token++) outside[token] = Math.min(outside[token]!, 1 - probability);
  return { entities, outside };
}
