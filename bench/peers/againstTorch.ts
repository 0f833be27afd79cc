import { alignColumns, percent } from "../../server/src/cli/columns";
import { flatten, type LabelledSentence } from "../../server/src/corpus/document";
import type { Model } from "../../server/src/models/model";
import { saveModel } from "../../server/src/models/modelFolder";
import { openEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { Random } from "../../server/src/models/random";
import { presets } from "../../server/src/runs/presets";
import { scoreNested } from "../../server/src/scoring/nested";
import { sizeOf } from "../../server/src/tensor/values";
import { epochBatches } from "../../server/src/training/batching";
import { initialWeights, newModel } from "../../server/src/training/newModel";
import { inTurn, runSide, type Outcome, type PredictionJob, type Setting, type TrainingJob } from "./job";
import { randomEncoder } from "./randomEncoder";

const gigabytes = ({ peakBytes }: Outcome): string => (peakBytes / 1e9).toFixed(2);

/** Saves the untrained model that `quick` would put on an encoder. */
export async function saveUntrained(
  name: string,
  sentences: readonly LabelledSentence[],
  folder: string,
): Promise<Model> {
  const encoder = randomEncoder(name, sentences) ?? (await openEncoder(name));
  const model = newModel({ encoder: name, head: "biaffine" }, presets.quick.recipe, sentences.map(flatten), encoder);
  saveModel(folder, model, initialWeights(model, 1, encoder));
  return model;
}

export async function compareTraining(
  sentences: readonly LabelledSentence[],
  { encoder, batchSize, steps }: { encoder: string; batchSize: number; steps: number },
  setting: Setting,
): Promise<string> {
  const model = await saveUntrained(encoder, sentences, setting.scratch);
  const whole = sentences.map(flatten).filter(({ tokens }) => model.windows(tokens).length === 1);
  const batches = epochBatches(whole, ({ tokens }) => tokens.length, batchSize, new Random(1)).slice(0, 1 + steps);
  const job: TrainingJob = { ...setting, kind: "training", model: setting.scratch, batches };
  const outcomes = inTurn(
    { Nestling: () => runSide("nestling", job, setting), PyTorch: () => runSide("torch", job, setting) },
    setting.rounds,
  );

  const timed = batches.slice(1).flat();
  const rate = Math.max(outcomes.Nestling.flopsPerSecond!, outcomes.PyTorch.flopsPerSecond!);
  const rows = Object.entries(outcomes).map(([name, outcome]) => [
    name,
    (timed.length / outcome.seconds).toFixed(2),
    (outcomes.PyTorch.seconds / outcome.seconds).toFixed(2),
    (outcome.processorSeconds! / steps).toFixed(2),
    gigabytes(outcome),
    (outcome.peakBytes / outcomes.PyTorch.peakBytes).toFixed(2),
    percent(trainingFlops(model, timed) / outcome.seconds / rate),
  ]);
  const heading = [
    "",
    "Sentences/s",
    "Ratio",
    "Processor s/step",
    "Peak GB",
    "Ratio",
    `% of ${(rate / 1e9).toFixed(0)} GFLOP/s`,
  ];
  const { seconds, operatorSeconds } = runSide("nestling", { ...job, isProfiled: true }, setting);
  const outside = percent(1 - operatorSeconds! / seconds);
  return `${alignColumns([heading, ...rows])}\nNestling spends ${outside}% of a step outside the runtime's operators.`;
}

/** Two operations for each weight and row, once forward and twice backward. Attention's own products are not counted. */
function trainingFlops(model: Model, sentences: readonly LabelledSentence[]): number {
  const weightsIn = (part: RegExp): number =>
    model.parameters().reduce((sum, { name, shape }) => sum + (part.test(name) ? sizeOf(shape) : 0), 0);
  const words = sentences.flatMap(({ tokens }) => tokens);
  const pieces = words.reduce((sum, word) => sum + model.transformer!.wordPieces.of(word).length, 2 * sentences.length);
  return 6 * (pieces * weightsIn(/^encoder\./) + words.length * weightsIn(/^(lstm|head)\./));
}

export function comparePrediction(sentences: readonly LabelledSentence[], model: string, setting: Setting): string {
  const texts = sentences.map(({ tokens }) => tokens);
  const contestant = (side: "nestling" | "torch", int8: boolean) => (): Outcome =>
    runSide(side, { ...setting, kind: "prediction", model, int8, sentences: texts } satisfies PredictionJob, setting);
  const float32 = { Nestling: contestant("nestling", false), PyTorch: contestant("torch", false) };
  const int8 = { "Nestling int8": contestant("nestling", true), "PyTorch int8": contestant("torch", true) };
  const outcomes = inTurn<string>({ ...float32, ...(setting.device === "cpu" && int8) }, setting.rounds);

  const baseline = outcomes.PyTorch!;
  const f1Against = (gold: Outcome["entities"], { entities }: Outcome): string =>
    percent(scoreNested(gold!.map((each, index) => ({ gold: each, predicted: entities![index]! }))).overall.f1);
  const labels = sentences.map(({ entities }) => [...entities]);
  const rows = Object.entries(outcomes).map(([name, outcome]) => [
    name,
    Math.round(texts.flat().length / outcome.seconds),
    (baseline.seconds / outcome.seconds).toFixed(2),
    gigabytes(outcome),
    f1Against(labels, outcome),
    f1Against(baseline.entities, outcome),
  ]);
  return alignColumns([["", "Words/s", "Ratio", "Peak GB", "F1", "F1 against PyTorch"], ...rows]);
}
