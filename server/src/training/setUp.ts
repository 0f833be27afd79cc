import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../base/collections";
import type { FrozenSource } from "../models/inference";
import type { Model } from "../models/model";
import { Pass, type Parameter, type Weights } from "../models/pass";
import { openEncoder } from "../models/pretrained/encoderFiles";
import type { TrainingJob } from "../protocol/runs";
import { loadDataset, type Dataset } from "../runs/dataset";
import { BUILTIN } from "../runs/presets";
import { readStoredRun, type StoredRun } from "../runs/store";
import { sizeOf } from "../tensor/values";
import { requireSpace, type Need } from "./diskSpace";
import { FrozenCache } from "./frozenCache";
import { initialWeights, newModel } from "./newModel";
import { Throttle, type Emit } from "./progress";

/** Everything about a run that does not change while it trains. */
export interface SetUp extends StoredRun {
  readonly job: TrainingJob;
  readonly dataset: Dataset;
  readonly model: Model;
  readonly initial: Weights;
  readonly frozen?: FrozenSource;
}

/** Loads a run's data and its encoder, and computes the frozen part of that. */
export async function setUpRun(job: TrainingJob, emit: Emit, signal: AbortSignal): Promise<SetUp> {
  const run = readStoredRun(job.directory);
  const { settings, recipe } = run;
  const dataset = loadDataset(job.directory);
  const throttle = new Throttle();

  const onProgress = (file: string, bytes: number, totalBytes: number): void => {
    if (throttle.isDue() || bytes === totalBytes) emit({ kind: "download", file, bytes, totalBytes });
  };
  const encoder =
    settings.encoder === BUILTIN ? undefined : await openEncoder(settings.encoder, { onProgress, signal });
  const model = newModel(settings, recipe, dataset.train, encoder);
  const setUp = { ...run, job, dataset, model, initial: initialWeights(model, settings.seed, encoder) };
  const ownFiles = spaceToTrain(model, job.directory);
  if (model.transformer?.frozenLayers === undefined) {
    requireSpace([ownFiles]);
    return setUp;
  }

  const cache = new FrozenCache(model.transformer, encoder!.identity, job);
  const sentences = [...dataset.train, ...dataset.dev, ...(isWhollyFrozen(run) ? dataset.test : [])];
  const windows = sentences.flatMap(({ tokens }) => model.windows(tokens));
  const texts = windows.map(({ words }) => words);
  await cache.fill(texts, setUp.initial, ownFiles, (sentences, totalSentences) => {
    signal.throwIfAborted();
    if (throttle.isDue()) emit({ kind: "features", sentences, totalSentences });
  });
  return { ...setUp, frozen: cache.read };
}

/** Then the cache holds all that the encoder gives `predict`, and can serve the final scores too. */
export function isWhollyFrozen({ settings }: StoredRun): boolean {
  return settings.topLayers === 0;
}

/** For the model and the checkpoint, and for the larger of them again while it is being replaced. */
function spaceToTrain(model: Model, folder: string): Need {
  const bytesOf = (parameters: Iterable<Parameter>): number =>
    4 * sum([...parameters].map(({ shape }) => sizeOf(shape)));
  const training = new Pass({ frozenIsCached: true });
  model.scores(training);
  const [weights, checkpoint] = [bytesOf(model.parameters()), 3 * bytesOf(training.parameters.values())];
  const written = readdirSync(folder).filter((name) => name.endsWith(".safetensors"));
  const held = sum(written.map((name) => statSync(join(folder, name)).size));
  return { folder, bytes: weights + checkpoint + Math.max(weights, checkpoint) - held };
}
