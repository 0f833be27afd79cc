import { sum } from "../base/collections";
import { isWithin } from "../corpus/nesting";
import { contains, sameSpan, type Entity, type Span } from "../corpus/span";
import type { Batch, BatchSpan } from "../models/batch";
import type { Random } from "../models/random";
import { tagPath, tagsFor } from "../models/tagging";
import { spansOf, type Window } from "../models/windows";
import type { TrainingSentence } from "../runs/supervision";
import { floats, zeroValues } from "../tensor/values";

/** A window of a sentence, with the labels of the whole sentence. */
export interface Example {
  readonly window: Window;
  readonly sentence: TrainingSentence;
}

export interface TargetOptions {
  readonly types: readonly string[];
  readonly maxSpanWidth: number;
  /** The probability that an unlabelled span within an entity is trained on, as `none`. */
  readonly gamma: number;
  /** ε of boundary smoothing. */
  readonly smoothing: number;
}

/** What an answer counts for in a mention that nobody read. */
const BULK_WEIGHT = 0.5;

/**
 * Zhu et al. (2022). Only a span within an entity can hide an unlabelled one, so every other span is trained on, and
 * that one with probability γ, drawn afresh each time. A span that is labelled, was rejected or lies
 * in a complete entity is always trained on.
 */
export function spanBatch(examples: readonly Example[], options: TargetOptions, random: Random): Batch {
  const classes = options.types.length + 1;
  const spans: BatchSpan[] = [];
  const soft: [row: number, target: number[]][] = [];

  examples.forEach(({ window, sentence: labelled }, sentence) => {
    const { tokens, entities, rejected = [], complete = [], withheld = [], inBulk = [] } = labelled;
    const targets = softTargets(entities, tokens.length, options);
    const certain = new Set([...entities, ...rejected].map((span) => keyOf(span, tokens.length)));
    for (const { start, end } of spansOf(window, options.maxSpanWidth)) {
      const span = { start: start + window.offset, end: end + window.offset };
      const key = keyOf(span, tokens.length);
      const isUnknown = isWithin(span, entities) && !certain.has(key) && !isWithin(span, complete);
      if (isUnknown && random.fraction() >= options.gamma) continue;
      if (!certain.has(key) && withheld.some((outer) => contains(outer, span))) continue;
      const isUnread = inBulk.some((each) =>
        complete.some((outer) => sameSpan(outer, each)) ? isWithin(span, [each]) : sameSpan(each, span),
      );
      const whole = targets.get(key);
      const target = isUnread ? (whole ?? [1]).map((share) => share * BULK_WEIGHT) : whole;
      if (target) soft.push([spans.length, target]);
      spans.push({ sentence, start, end });
    }
  });

  // A window can lie wholly within one huge entity, and a graph needs a row. An all-zero target costs nothing.
  const isEmpty = spans.length === 0;
  if (isEmpty) spans.push({ sentence: 0, start: 0, end: 1 });
  const targets = new Float32Array(spans.length * classes);
  if (!isEmpty) for (const row of spans.keys()) targets[row * classes] = 1;
  for (const [row, target] of soft) targets.set(target, row * classes);
  const sentences = examples.map(({ window }) => window.words);
  return { sentences, spans, targets: floats(targets, [spans.length, classes]), random };
}

/** For a tagger: each word's tag, as a row with a single 1. */
export function tagBatch(examples: readonly Example[], { types }: TargetOptions, random: Random): Batch {
  const path = examples.flatMap(({ window: { offset, words }, sentence: { tokens, entities } }) =>
    tagPath(entities, tokens.length, types).slice(offset, offset + words.length),
  );
  const classes = tagsFor(types).length;
  const targets = zeroValues([path.length, classes]);
  path.forEach((tag, word) => (targets.data[word * classes + tag] = 1));
  return { sentences: examples.map(({ window }) => window.words), spans: [], targets, random };
}

/**
 * Boundary smoothing (Zhu and Li, 2022) with radius 1: an entity gives ε/4 to each span that differs from it by one
 * word at one end, and keeps the shares of those that do not exist. Spans not in the result are wholly `none`.
 */
function softTargets(entities: readonly Entity[], length: number, options: TargetOptions): Map<number, number[]> {
  const { types, smoothing } = options;
  const targets = new Map<number, number[]>();
  const add = (span: Span, type: string, share: number): void => {
    const target = targets.get(keyOf(span, length)) ?? new Array<number>(types.length + 1).fill(0);
    target[1 + types.indexOf(type)]! += share;
    targets.set(keyOf(span, length), target);
  };

  for (const entity of entities) {
    const { start, end, type } = entity;
    add(entity, type, 1 - smoothing);
    const neighbours = [-1, 1].flatMap((step) => [
      { start: start + step, end },
      { start, end: end + step },
    ]);
    for (const span of neighbours) {
      const exists = 0 <= span.start && span.start < span.end && span.end <= length;
      add(exists ? span : entity, type, smoothing / 4);
    }
  }
  for (const [key, target] of targets) {
    const total = sum(target);
    targets.set(key, total > 1 ? target.map((share) => share / total) : target.with(0, 1 - total));
  }
  return targets;
}

function keyOf({ start, end }: Span, sentenceLength: number): number {
  return start * (sentenceLength + 1) + end;
}
