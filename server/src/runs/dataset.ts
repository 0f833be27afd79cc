import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors";
import { absolutePath } from "../base/paths";
import { readStored, writeStored } from "../base/storedJson";
import { flatten, sentencesOf, typesIn, type LabelledSentence } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import type { SentenceLabels } from "../decisions/settle";
import type { FormatName } from "../formats/annotatedFile";
import { UNREADABLE } from "../formats/open";
import { counted } from "../formats/wording";
import { readLabels, type LabelledFile } from "../project/read";
import type { RunRequest } from "../protocol/runs";
import type { Lesson } from "../ranking/learner";
import { holdOut, holdOutTopic, memorisationWarning } from "./devSplit";
import { isPartlyReviewed, lessonsIn, supervised, type TrainingSentence } from "./supervision";
import { renamed, requireKnownTypes, restricted } from "./tagset";

const VERSION = 1;
const FILE = "data.json";

/** A sentence with all of its labels, and its place. */
export interface PlacedSentence extends LabelledSentence {
  readonly path: string;
  readonly documentId: string;
  readonly sentenceIndex: number;
  readonly topic?: string;
}

export interface Dataset {
  /** With only the labels that the run may see. */
  readonly train: readonly TrainingSentence[];
  readonly dev: readonly PlacedSentence[];
  readonly test: readonly PlacedSentence[];
  /** What the answers about the training sentences teach the ranking. */
  readonly lessons?: readonly Lesson[];
  /** What the user should know about how the files were read and split. */
  readonly notices: readonly string[];
}

type Decided = PlacedSentence & { readonly labels: SentenceLabels };

export function readDataset(request: RunRequest): Dataset {
  const { supervision = "flat", rename = {}, types, devTopic, acceptScored } = request;
  const notices = new Set<string>();
  const read = (paths: readonly string[] = []): readonly LabelledFile[] => {
    if (paths.length === 0) return [];
    const { files, problems, logProblems, ...rest } = readLabels(paths, {
      format: request.format as FormatName | undefined,
      acceptScored,
    });
    const unread = problems.find(({ code }) => code === UNREADABLE);
    if (unread) throw new UserError(`${unread.path} cannot be read, so no run was started.`, unread.message);
    const errors = problems.filter(({ severity }) => severity === "error");
    if (errors.length > 0)
      notices.add(`Went past ${errors.length} faulty line(s) in ${named(paths)}. \`nestling check\` lists them.`);
    if (logProblems.length > 0)
      notices.add(`Went past ${logProblems.length} damaged line(s) in ${logProblems[0]!.path}.`);
    for (const notice of rest.notices) notices.add(notice);
    return files;
  };

  const [given, devFiles, testFiles] = [read(request.train), read(request.dev), read(request.test)];
  // A folder may hold all the splits of its project.
  const isMeant = ({ split, textPath }: LabelledFile): boolean =>
    split === "train" || request.train.some((path) => absolutePath(path) === textPath);
  const trainFiles = given.some(({ split }) => split === "train") ? given.filter(isMeant) : given;
  if (trainFiles.length < given.length)
    notices.add(`Left ${counted(given.length - trainFiles.length, "dev or test file")} out of training.`);
  const documents = [...trainFiles, ...devFiles, ...testFiles].flatMap((file) => file.documents);
  requireKnownTypes(Object.keys(rename), typesIn(sentencesOf(documents)), "--rename");
  const [test, ...rest] = [testFiles, devFiles, trainFiles].map((files) =>
    files.flatMap((file) => placedSentences(file, rename)),
  ) as [Decided[], Decided[], Decided[]];
  let [dev, train] = rest;
  requireEntities(train, request.train, "train on");
  requireKnownTypes(types ?? [], typesIn(train), "--types");
  if (request.dev?.length) requireEntities(dev, request.dev, "choose the best epoch by");
  if (request.test?.length) requireEntities(test, request.test, "score against");

  const without = (sentences: Decided[], others: readonly Decided[], what: string, where: string): Decided[] => {
    const taken = new Set(others.map(fingerprintOf));
    const kept = taken.size > 0 ? sentences.filter((sentence) => !taken.has(fingerprintOf(sentence))) : sentences;
    if (kept.length < sentences.length)
      notices.add(
        `Left out ${counted(sentences.length - kept.length, `${what} sentence`)} that the ${where} set also has.`,
      );
    return kept;
  };
  dev = without(dev, test, "dev", "test");
  train = without(without(train, test, "training", "test"), dev, "training", "dev");
  if (!train.some(({ entities }) => entities.length > 0)) {
    throw new UserError(
      `All the labelled sentences of ${named(request.train)} are in the dev or test set too.`,
      "Train on other files than you score on.",
    );
  }
  if (devTopic !== undefined) ({ train, dev } = holdOutTopic(train, devTopic));
  else if (!dev.some(({ entities }) => entities.length > 0)) {
    ({ train, dev } = holdOut(train));
    notices.add(`There is no separate dev set, so ${dev.length} training sentences are held out to choose the epoch.`);
  }

  const scorable = (sentences: readonly Decided[], name: string): readonly PlacedSentence[] => {
    const isPartial = isPartlyReviewed(sentences.map(({ labels }) => labels));
    if (isPartial)
      notices.add(`The inner labels of the ${name} set are not complete yet, so only its outermost ones are scored.`);
    const placed = sentences.map(({ path, documentId, sentenceIndex, topic, tokens, entities }) => ({
      path,
      documentId,
      sentenceIndex,
      topic,
      tokens,
      entities,
    }));
    return restricted(isPartial ? placed.map(flatten) : placed, types);
  };
  const heldOut = { dev: scorable(dev, "dev"), test: scorable(test, "test") };
  return {
    train: train.map((sentence) => supervised(sentence, sentence.labels, supervision)),
    ...heldOut,
    lessons:
      supervision === "keep-inner"
        ? lessonsIn(
            train.map(({ labels }) => labels),
            rename,
          )
        : undefined,
    notices: [...notices, ...memorisationWarning(train, dev), ...discontinuousNotice(trainFiles)],
  };
}

export function saveDataset(directory: string, dataset: Dataset, stored: (path: string) => string): void {
  const [dev, test] = [dataset.dev, dataset.test].map((all) =>
    all.map((each) => ({ ...each, path: stored(each.path) })),
  );
  writeStored(join(directory, FILE), VERSION, { ...dataset, dev, test }, 0);
}

export function loadDataset(directory: string): Dataset {
  const schema = z.custom<Dataset>((json) => Array.isArray((json as Partial<Dataset> | null)?.train));
  return readStored(join(directory, FILE), VERSION, schema, "Start a new run.");
}

export function discardDataset(directory: string): void {
  rmSync(join(directory, FILE), { force: true });
}

export interface Fingerprint {
  readonly sentences: number;
  readonly entities: number;
  /** Of the tokens and labels as the run saw them, whatever the format or the path. */
  readonly sha256: string;
}

export function fingerprintsOf({ train, dev, test }: Dataset): Record<"train" | "dev" | "test", Fingerprint> {
  const fingerprint = (sentences: readonly TrainingSentence[]): Fingerprint => {
    const hash = createHash("sha256");
    for (const { tokens, entities, rejected = [], complete = [] } of sentences)
      hash.update(JSON.stringify([tokens, entities, rejected, ...complete]));
    const entities = sentences.reduce((count, sentence) => count + sentence.entities.length, 0);
    return { sentences: sentences.length, entities, sha256: hash.digest("hex") };
  };
  return { train: fingerprint(train), dev: fingerprint(dev), test: fingerprint(test) };
}

function placedSentences(file: LabelledFile, rename: RunRequest["rename"]): Decided[] {
  return file.documents.flatMap(({ id: documentId, origin, sentences }, documentIndex) =>
    sentences.flatMap(({ tokens, entities }, sentenceIndex) => {
      const place = { path: file.textPath, documentId, sentenceIndex, topic: origin?.topic };
      const labels = file.labels.at({ documentIndex, sentenceIndex });
      return tokens.length === 0 ? [] : [{ ...place, tokens, entities: renamed(entities, rename), labels }];
    }),
  );
}

function requireEntities(sentences: readonly LabelledSentence[], paths: readonly string[], purpose: string): void {
  if (sentences.some(({ entities }) => entities.length > 0)) return;
  throw new UserError(
    `There are no entities to ${purpose} in ${named(paths)}.`,
    "Choose labelled files. `nestling check` shows how a file was read.",
  );
}

function discontinuousNotice(files: readonly LabelledFile[]): string[] {
  const sentences = files.flatMap((file) => file.documents).flatMap((document) => document.sentences);
  const count = sentences.reduce((total, sentence) => total + sentence.discontinuous.length, 0);
  return count === 0 ? [] : [`Left out ${count} discontinuous entities, which a span model cannot represent.`];
}

function named(paths: readonly string[]): string {
  return paths.length <= 3 ? paths.join(", ") : `${paths[0]} and ${paths.length - 1} more`;
}
