import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors";
import type { Weights } from "../models/pass";
import { Safetensors, writeSafetensors } from "../models/safetensors";

const VERSION = 1;
const FILE = "checkpoint.safetensors";

/** How far a run has come. Every random draw follows from the seed and the step, so this and the weights are all. */
const trainingStateSchema = z.object({
  /** Steps taken. */
  step: z.int().nonnegative(),
  /** The sum of this epoch's losses so far. */
  epochLoss: z.number(),
  /** An epoch has taken its last step, and has no dev score yet. */
  awaitsScore: z.boolean().optional(),
  bestEpoch: z.number(),
  bestDevF1: z.number(),
  seconds: z.number(),
});
export type TrainingState = z.infer<typeof trainingStateSchema>;

export interface Checkpoint {
  readonly standing: TrainingState;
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
  const { version, standing = "" } = file.metadata;
  if (Number(version) > VERSION) throw new UserError(`${path} is from a newer Nestling.`, "Update Nestling.");
  file.verify();
  const state = new Map(file.names.map((name) => [name, file.read(name)]));
  try {
    return { standing: trainingStateSchema.parse(JSON.parse(standing)), state };
  } catch {
    throw new UserError(`${path} is no checkpoint, or a damaged one.`, remedy);
  }
}

export function discardCheckpoint(directory: string): void {
  rmSync(join(directory, FILE), { force: true });
}
