import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { shuffle } from "simple-statistics";
import { mix } from "../base/hashing";
import { Turns } from "../base/turns";
import { typesIn } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { featuresOf, LIKENESSES, WIDTH } from "./features";
import type { SentenceInDocument } from "./opinion";
import { statesOf, FoldTagger, type TaggerOpinion } from "./tagger";
import { describeUsage, groupsOf, USAGE_WIDTH } from "./usage";

const EPOCHS = 4;
/** A small corpus has the time for more folds, and needs the labels that they leave it. */
const foldsFor = (tokens: number): number => (tokens < 120_000 ? 10 : 5);
const ALL_WIDTH = WIDTH + LIKENESSES * USAGE_WIDTH;

export interface Work {
  /** From 0 to 1. */
  readonly onProgress?: (share: number) => void;
  readonly signal?: AbortSignal;
}

/** Each sentence's opinion comes from a tagger that has seen neither its labels nor those of a copy of it. */
export async function crossValidate(
  sentences: readonly SentenceInDocument[],
  { onProgress, signal }: Work = {},
): Promise<TaggerOpinion[]> {
  const steps = crossValidating(sentences);
  const turns = new Turns(signal);
  for (;;) {
    const step = steps.next();
    if (step.done) {
      onProgress?.(1);
      return step.value;
    }
    if (!turns.isOver) continue;
    if (step.value !== undefined) onProgress?.(step.value);
    await turns.next();
  }
}

function* crossValidating(sentences: readonly SentenceInDocument[]): Generator<number | undefined, TaggerOpinion[]> {
  const types = typesIn(sentences);
  const { features, likenesses } = yield* featuresOf(sentences, ALL_WIDTH);
  const size = features.length / ALL_WIDTH;
  const folds = foldsFor(size);
  const seen = new Set<string>();
  const [labelled, sentenceOf] = [new Int32Array(size), new Int32Array(size)];
  let position = 0;
  const items = sentences.map((sentence, index) => {
    const [from, to] = [position, (position += sentence.tokens.length)];
    labelled.set(statesOf(to - from, sentence.entities, types), from);
    sentenceOf.fill(index, from, to);
    const words = fingerprintOf(sentence);
    return {
      index,
      from,
      to,
      fold: parseInt(words.slice(0, 8), 16) % folds,
      isCopy: seen.size === seen.add(words).size,
    };
  });
  const groups: number[][][] = [];
  for (const keys of likenesses) yield void groups.push(groupsOf(keys));
  const rows = 2 ** Math.min(20, Math.max(12, Math.ceil(Math.log2(4 * size + 1))));
  const random = xoroshiro128plus(1);
  const opinions = new Array<TaggerOpinion>(sentences.length);

  for (let fold = 0; fold < folds; fold++) {
    const training = items.filter((item) => item.fold !== fold && !item.isCopy);
    const states = new Int32Array(size).fill(-1);
    for (const { from, to } of training) states.set(labelled.subarray(from, to), from);
    for (let token = 0; token < size; token++) features.fill(0, token * ALL_WIDTH + WIDTH, (token + 1) * ALL_WIDTH);
    for (const [kind, alike] of groups.entries()) {
      const slot = WIDTH + kind * USAGE_WIDTH;
      yield void describeUsage(alike, { states, sentenceOf }, (token, ofState, ofType) => {
        features[token * ALL_WIDTH + slot] = mix(slot, ofState);
        features[token * ALL_WIDTH + slot + 1] = mix(slot + 1, ofType);
      });
    }
    const tagger = new FoldTagger(types, rows, ALL_WIDTH);
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      for (const { from, to } of shuffle(training, () => (random.next() >>> 0) / 2 ** 32)) {
        tagger.learn(features.subarray(from * ALL_WIDTH, to * ALL_WIDTH), states.subarray(from, to), random);
        yield (fold + epoch / EPOCHS) / folds;
      }
    }
    for (const { index, from, to } of items.filter((item) => item.fold === fold)) {
      opinions[index] = tagger.opinionOn(
        features.subarray(from * ALL_WIDTH, to * ALL_WIDTH),
        sentences[index]!.entities,
      );
      yield;
    }
  }
  return opinions;
}
