import { join } from "node:path";
import { UserError } from "../base/errors";
import type { RunRequest, RunSummary } from "../protocol/runs";
import { readDataset } from "./dataset";
import { createRun, isRun, planRun, readRun, requireSameRun, requireVacant, type PlannedRun } from "./store";

export interface Grid {
  readonly gammas: readonly number[];
  /** How many seeds, counting up from the request's. */
  readonly seeds: number;
}

export interface SweepRun extends PlannedRun {
  readonly directory: string;
}

/** One run for each γ and seed, seed by seed, so that a whole curve is there early. Nothing is written. */
export function planSweep(folder: string, request: RunRequest, { gammas, seeds }: Grid): SweepRun[] {
  if (isRun(folder)) throw new UserError(`${folder} holds a single run.`, "Choose another folder for the sweep.");
  const dataset = readDataset(request);
  const runs = Array.from({ length: seeds }, (_, index) => (request.seed ?? 1) + index).flatMap((seed) =>
    [...new Set(gammas)].map((gamma) => ({
      directory: join(folder, `gamma-${gamma}-seed-${seed}`),
      ...planRun({ ...request, gamma, seed }, dataset),
    })),
  );
  for (const run of runs) {
    if (isRun(run.directory)) requireSameRun(run.directory, run);
    else requireVacant(run.directory);
  }
  return runs;
}

export function ensureRun(run: SweepRun): RunSummary {
  return isRun(run.directory) ? readRun(run.directory) : createRun(run.directory, run);
}
