import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors";
import { readStored, writeStored } from "../base/storedJson";
import { findRoot, readConfiguredCorpus } from "../config/config";
import { sentencesOf, type LabelledSentence } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import type { Entity } from "../corpus/span";
import type { AnnotatedFile, FormatName } from "../formats/annotatedFile";
import type { RunRequest, Supervision } from "../protocol/runs";
import { Audit } from "../review/audit";
import { DecisionLog } from "../review/decisions";
import { holdOut, holdOutTopic, memorisationWarning } from "./devSplit";
import { renamed, requireKnownTypes, restricted, typesIn } from "./tagset";

const VERSION = 1;
const FILE = "data.json";

export interface TrainingSentence extends LabelledSentence {
  /** Spans that are known to be no entity. */
  readonly rejected?: readonly Entity[];
  /** Outer entities whose insides are never trained on, whatever γ is. */
  readonly withheld?: readonly Entity[];
}

/** A sentence with all of its labels, and its place. */
export interface PlacedSentence extends TrainingSentence {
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
  /** What the user should know about how the files were read and split. */
  readonly notices: readonly string[];
}

export function readDataset(request: RunRequest): Dataset {
  const { supervision = "flat", rename = {}, types, devTopic } = request;
  const notices: string[] = [];
  const read = (paths: readonly string[] = []): readonly AnnotatedFile[] => {
    if (paths.length === 0) return [];
    const { files, problems } = readConfiguredCorpus(paths, { format: request.format as FormatName | undefined });
    const errors = problems.filter(({ severity }) => severity === "error");
    if (errors.length > 0) {
      notices.push(`Went past ${errors.length} faulty line(s) in ${named(paths)}. \`nestling check\` lists them.`);
    }
    return files;
  };

  const [trainFiles, devFiles, testFiles] = [read(request.train), read(request.dev), read(request.test)];
  const documents = [...trainFiles, ...devFiles, ...testFiles].flatMap((file) => file.documents);
  requireKnownTypes(Object.keys(rename), typesIn(sentencesOf(documents)), "--rename");
  const root = findRoot(resolve(request.train[0] ?? "."));
  const decisions = root !== undefined && supervision === "keep-inner" ? new DecisionLog(root) : undefined;
  let train = trainFiles.flatMap((file) => placedSentences(file, rename, decisions));
  let dev = devFiles.flatMap((file) => placedSentences(file, rename));
  const test = testFiles.flatMap((file) => placedSentences(file, rename));
  requireEntities(train, request.train, "train on");
  requireKnownTypes(types ?? [], typesIn(train), "--types");

  if (request.dev?.length) requireEntities(dev, request.dev, "choose the best epoch by");
  else if (devTopic !== undefined) ({ train, dev } = holdOutTopic(train, devTopic));
  else {
    ({ train, dev } = holdOut(train));
    notices.push(`No dev set was given, so ${dev.length} training sentences are held out to choose the epoch.`);
  }
  if (request.test?.length) requireEntities(test, request.test, "score against");
  notices.push(...memorisationWarning(train, dev), ...discontinuousNotice(trainFiles));

  const audit = root === undefined ? undefined : new Audit(root);
  for (const { path, problems } of [decisions, audit].filter((log) => log !== undefined)) {
    if (problems.length > 0) notices.push(`Went past ${problems.length} damaged line(s) in ${path}.`);
  }
  return {
    train: train.map((sentence) => supervised(sentence, supervision, audit)),
    dev: restricted(dev, types),
    test: restricted(test, types),
    notices,
  };
}

export function saveDataset(directory: string, dataset: Dataset): void {
  writeStored(join(directory, FILE), VERSION, dataset, 0);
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
    for (const { tokens, entities, rejected = [] } of sentences)
      hash.update(JSON.stringify([tokens, entities, rejected]));
    const entities = sentences.reduce((count, sentence) => count + sentence.entities.length, 0);
    return { sentences: sentences.length, entities, sha256: hash.digest("hex") };
  };
  return { train: fingerprint(train), dev: fingerprint(dev), test: fingerprint(test) };
}

function placedSentences(file: AnnotatedFile, rename: RunRequest["rename"], log?: DecisionLog): PlacedSentence[] {
  const decisions = log?.forFile(file);
  return file.documents.flatMap((document, documentIndex) =>
    document.sentences.flatMap(({ tokens, entities }, sentenceIndex) => {
      const { accepted = [], rejected = [] } = decisions?.at({ documentIndex, sentenceIndex }) ?? {};
      const labels = { entities: renamed([...entities, ...accepted], rename) };
      const place = {
        path: resolve(file.textPath),
        documentId: document.id,
        sentenceIndex,
        topic: document.origin?.topic,
      };
      const negatives = rejected.length > 0 && { rejected: renamed(rejected, rename) };
      return tokens.length === 0 ? [] : [{ ...place, tokens, ...labels, ...negatives }];
    }),
  );
}

/** What lies inside an audited entity stays unknown, so that the audit can judge the run. */
function supervised(sentence: PlacedSentence, supervision: Supervision, audit?: Audit): TrainingSentence {
  const { tokens, entities, rejected } = sentence;
  const outer = outermost(entities);
  const audited = audit?.outersIn(tokens) ?? [];
  const withheld = audited.length > 0 ? audited : undefined;
  if (supervision === "flat") return { tokens, entities: outer, withheld };
  const mayUse = (entity: Entity): boolean => outer.includes(entity) || !audit?.covers(tokens, entity);
  return { tokens, entities: entities.filter(mayUse), rejected: rejected?.filter(mayUse), withheld };
}

function requireEntities(sentences: readonly LabelledSentence[], paths: readonly string[], purpose: string): void {
  if (sentences.some(({ entities }) => entities.length > 0)) return;
  throw new UserError(
    `There are no entities to ${purpose} in ${named(paths)}.`,
    "Choose labelled files. `nestling check` shows how a file was read.",
  );
}

function discontinuousNotice(files: readonly AnnotatedFile[]): string[] {
  const sentences = files.flatMap((file) => file.documents).flatMap((document) => document.sentences);
  const count = sentences.reduce((total, sentence) => total + sentence.discontinuous.length, 0);
  return count === 0 ? [] : [`Left out ${count} discontinuous entities, which a span model cannot represent.`];
}

function named(paths: readonly string[]): string {
  return paths.length <= 3 ? paths.join(", ") : `${paths[0]} and ${paths.length - 1} more`;
}
