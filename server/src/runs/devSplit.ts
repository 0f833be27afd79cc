import { UserError } from "../base/errors";
import type { LabelledSentence } from "../corpus/document";

/** One document in this many is held out. */
const EVERY = 10;

/** Above this share of dev mentions seen in training, the dev set measures memory. */
const MOSTLY_SEEN = 0.9;

interface Placed extends LabelledSentence {
  readonly path: string;
  readonly documentId: string;
  readonly topic?: string;
}

/**
 * Sets aside about a tenth for choosing the epoch, the same for every seed. It takes whole documents, because
 * sentences of one document share their names. With fewer than ten, it takes the last sentences.
 */
export function holdOut<S extends Placed>(sentences: readonly S[]): { train: S[]; dev: S[] } {
  const documentOf = (sentence: S): string => `${sentence.path}\n${sentence.documentId}`;
  const documents = [...new Set(sentences.map(documentOf))];
  const chosen = new Set(documents.filter((_, index) => index % EVERY === EVERY - 1));
  const tail = Math.floor(sentences.length * (1 - 1 / EVERY));
  const isDev = (sentence: S, index: number): boolean =>
    chosen.size > 0 ? chosen.has(documentOf(sentence)) : index >= tail;

  const train = sentences.filter((sentence, index) => !isDev(sentence, index));
  const dev = sentences.filter(isDev);
  const isLabelled = ({ entities }: S): boolean => entities.length > 0;
  if (train.some(isLabelled) && dev.some(isLabelled)) return { train, dev };
  // In a handful of sentences, either part may have all the labels.
  const last = sentences.findLast(isLabelled)!;
  if (sentences.find(isLabelled) !== last) return { train: sentences.filter((each) => each !== last), dev: [last] };
  throw new UserError(
    "Only one sentence has an entity, so none is left to choose the best epoch by.",
    "Label more, or give a dev set.",
  );
}

/** Tsygankova et al. (2019): news on one topic repeats its names, so only another topic shows what a model has learnt. */
export function holdOutTopic<S extends Placed>(sentences: readonly S[], topic: string): { train: S[]; dev: S[] } {
  const train = sentences.filter((sentence) => sentence.topic !== topic);
  const dev = sentences.filter((sentence) => sentence.topic === topic);
  if (dev.length === 0) {
    const topics = [...new Set(sentences.flatMap((sentence) => sentence.topic ?? []))];
    throw new UserError(
      `No training document is on the topic ${topic}.`,
      topics.length > 0
        ? `Choose among ${topics.join(", ")}.`
        : "Only BSNLP files have topics. Give a dev set instead.",
    );
  }
  if (!train.some(({ entities }) => entities.length > 0)) {
    throw new UserError(
      `Without the topic ${topic}, there are no entities to train on.`,
      "Add files on another topic.",
    );
  }
  return { train, dev };
}

export function memorisationWarning(train: readonly LabelledSentence[], dev: readonly LabelledSentence[]): string[] {
  const mentions = (sentences: readonly LabelledSentence[]): string[] =>
    sentences.flatMap(({ tokens, entities }) => entities.map(({ start, end }) => tokens.slice(start, end).join(" ")));
  const known = new Set(mentions(train));
  const inDev = mentions(dev);
  const share = inDev.filter((mention) => known.has(mention)).length / inDev.length;
  if (!(share > MOSTLY_SEEN)) return [];
  return [
    `${Math.round(100 * share)}% of the dev entities also occur in training, so dev scores will flatter the model. ` +
      "A dev set on another topic predicts better.",
  ];
}
