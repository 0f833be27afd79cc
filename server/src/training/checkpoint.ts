import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors";
import type { Weights } from "../models/pass";
import { Safetensors, writeSafetensors } from "../models/safetensors";

const VERSION = 1;
const FILE = "checkpoint.safetensors";

/** How far a run has come. Every random draw follows from the seed and the step, so this and the weights are all. */
export interface Standing {
  /** Steps taken. */
  step: number;
  /** The sum of this epoch's losses so far. */
  epochLoss: number;
  bestEpoch: number;
  bestDevF1: number;
  seconds: number;
}

export interface Checkpoint {
  readonly standing: Standing;
  /** The trained weights with their moments. */
  readonly state: Weights;
}

export function saveCheckpoint(directory: string, { standing, state }: Checkpoint): void {
  writeSafetensors(join(directory, FILE), state, { version: String(VERSION), standing: JSON.stringify(standing) });
}

/** The last checkpoint, or the start if there is none. */
export function loadCheckpoint(directory: string): Checkpoint {
  const path = join(directory, FILE);
  if (!existsSync(path)) {
    return { standing: { step: 0, epochLoss: 0, bestEpoch: 0, bestDevF1: -1, seconds: 0 }, state: new Map() };
  }
  const remedy = "Delete it to train this run from the start.";
  const file = new Safetensors(path, remedy);
  const { version, standing } = file.metadata;
  if (Number(version) > VERSION) throw new UserError(`${path} is from a newer Nestling.`, "Update Nestling.");
  if (!standing) throw new UserError(`${path} is no checkpoint.`, remedy);
  return {
    standing: JSON.parse(standing) as Standing,
    state: new Map(file.names.map((name) => [name, file.read(name)])),
  };
}

/** Removes it, with any half-written file that a killed process left. */
export function discardCheckpoint(directory: string): void {
  for (const name of readdirSync(directory)) {
    if (name === FILE || /\.safetensors\.\d+\.tmp$/.test(name)) rmSync(join(directory, name));
  }
}
