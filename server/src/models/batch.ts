import type { Span } from "../corpus/span";
import type { Floats } from "../tensor/values";
import type { Random } from "./random";

/** A span of one of a batch's sentences. */
export interface BatchSpan extends Span {
  readonly sentence: number;
}

/** What one run of a model reads. The words of all its sentences are packed into one axis, without padding. */
export interface Batch {
  readonly sentences: readonly (readonly string[])[];
  /** The spans to classify. */
  readonly spans: readonly BatchSpan[];
  /** In training: a distribution over the classes for each span, or over the tags for each word. */
  readonly targets?: Floats;
  /** In training: the source of dropout. */
  readonly random?: Random;
  /** What the frozen part of the encoder makes of the sentences, when that comes from a cache. */
  readonly frozen?: Floats;
}

/** Computes something of a batch once, however many inputs need it. */
export function perBatch<T>(compute: (batch: Batch) => T): (batch: Batch) => T {
  const known = new WeakMap<Batch, T>();
  return (batch) => {
    if (!known.has(batch)) known.set(batch, compute(batch));
    return known.get(batch)!;
  };
}

export const wordsOf = perBatch((batch) => batch.sentences.flat());

export const sentenceLengths = perBatch((batch) => batch.sentences.map((words) => words.length));

/** The packed row of each sentence's first word. */
export const firstWords = perBatch((batch) => startsOf(sentenceLengths(batch)));

/** Where each sequence starts when they are laid end to end. */
export function startsOf(lengths: readonly number[]): number[] {
  let total = 0;
  return lengths.map((length) => (total += length) - length);
}

export function largest(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}
