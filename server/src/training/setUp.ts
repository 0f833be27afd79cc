import type { FrozenSource } from "../models/inference";
import type { Model } from "../models/model";
import type { Weights } from "../models/pass";
import { openEncoder } from "../models/pretrained/encoderFiles";
import type { TrainingJob } from "../protocol/runs";
import { loadDataset, type Dataset } from "../runs/dataset";
import { BUILTIN } from "../runs/presets";
import { readStoredRun, type StoredRun } from "../runs/store";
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
  if (model.transformer?.frozenLayers === undefined) return setUp;

  const cache = new FrozenCache(model.transformer, encoder!.identity, job);
  const sentences = [...dataset.train, ...dataset.dev, ...(isWhollyFrozen(run) ? dataset.test : [])];
  const windows = sentences.flatMap(({ tokens }) => model.windows(tokens));
  const texts = windows.map(({ words }) => words);
  await cache.fill(texts, setUp.initial, (sentences, totalSentences) => {
    signal.throwIfAborted();
    if (throttle.isDue()) emit({ kind: "features", sentences, totalSentences });
  });
  return { ...setUp, frozen: cache.read };
}

/** Then the cache holds all that the encoder gives `predict`, and can serve the final scores too. */
export function isWhollyFrozen({ settings }: StoredRun): boolean {
  return settings.topLayers === 0;
}
