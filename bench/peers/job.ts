import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LabelledSentence } from "../../server/src/corpus/document";
import type { Entity } from "../../server/src/corpus/span";
import type { Device } from "../../server/src/protocol/devices";

/** What both sides are asked to do, each in a process of its own, so that its peak memory is its own. */
export type Job = TrainingJob | PredictionJob;

interface Common {
  /** A folder with Nestling's model.json, model.safetensors and tokenizer.json. PyTorch loads the same weights. */
  readonly model: string;
  readonly device: Device;
  readonly threads: number;
}

export interface TrainingJob extends Common {
  readonly kind: "training";
  /** The first is not timed. */
  readonly batches: readonly (readonly LabelledSentence[])[];
  /** Nestling's side also finds how much of its time the runtime's operators take, which slows it a little. */
  readonly isProfiled?: boolean;
}

export interface PredictionJob extends Common {
  readonly kind: "prediction";
  readonly int8: boolean;
  readonly sentences: readonly (readonly string[])[];
}

export interface Outcome {
  readonly seconds: number;
  readonly peakBytes: number;
  /** Of a prediction, for each sentence. */
  readonly entities?: Entity[][];
  /** Of a training job: the side's own rate for a large float32 matrix product. */
  readonly flopsPerSecond?: number;
  /** Of a training job: the time of all its threads, which other work on the machine disturbs less. */
  readonly processorSeconds?: number;
  readonly operatorSeconds?: number;
}

export interface Setting {
  readonly scratch: string;
  readonly python: string;
  readonly device: Device;
  readonly threads: number;
  readonly rounds: number;
}

export type Side = "nestling" | "torch" | "spacy";

/** The Python programs are copied beside the bundle. */
export function runSide<Result = Outcome>(side: Side, job: object, { scratch, python, threads }: Setting): Result {
  const [jobFile, resultFile] = [join(scratch, "job.json"), join(scratch, "result.json")];
  writeFileSync(jobFile, JSON.stringify(job));
  const [program, ...args] =
    side === "nestling"
      ? [process.execPath, "--expose-gc", __filename, "side"]
      : [python, join(__dirname, `${side}_side.py`)];
  const limits = {
    OMP_NUM_THREADS: String(threads),
    BLIS_NUM_THREADS: String(threads),
    RAYON_NUM_THREADS: String(threads),
  };
  execFileSync(program, [...args, jobFile, resultFile], { stdio: "inherit", env: { ...process.env, ...limits } });
  return JSON.parse(readFileSync(resultFile, "utf8")) as Result;
}

/** Takes the contestants in turn, round after round, so that a change in the machine's speed meets them all. */
export function inTurn<Name extends string>(
  contestants: Record<Name, () => Outcome>,
  rounds: number,
): Record<Name, Outcome> {
  const names = Object.keys(contestants) as Name[];
  const outcomes = Array.from({ length: rounds }, () => names.map((name) => contestants[name]()));
  const medianOf = (index: number): Outcome =>
    outcomes.map((round) => round[index]!).sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)]!;
  return Object.fromEntries(names.map((name, index) => [name, medianOf(index)])) as Record<Name, Outcome>;
}
