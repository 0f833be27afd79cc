import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors";
import { ending, forkWorker } from "../base/workerProcess";
import type { RunSettings, TrainingJob, TrainingOutcome } from "../protocol/runs";
import { chooseDevice, defaultThreads, fallbackNotice } from "./devices";
import { logEvent } from "./events";
import { BUILTIN } from "./presets";
import { readStoredRun } from "./store";

const CANCEL = "cancel";

/** Where a run trains. That may change when it is resumed. */
export type Placement = Partial<Pick<RunSettings, "device" | "threads">>;

/** Any process may ask. The trainer saves a checkpoint and stops after its current step. */
export function requestCancel(directory: string): void {
  writeFileSync(join(directory, CANCEL), "");
}

export function isCancelRequested(directory: string): boolean {
  return existsSync(join(directory, CANCEL));
}

export function withdrawCancel(directory: string): void {
  rmSync(join(directory, CANCEL), { force: true });
}

/** Trains a claimed run in a child process, from its last checkpoint, and logs how that ended, even in a crash. */
export async function supervise(directory: string, placement: Placement = {}): Promise<void> {
  let outcome: TrainingOutcome;
  try {
    logEvent(directory, { kind: "preparing" });
    const { settings } = readStoredRun(directory);
    const choice = placement.device ?? settings.device;
    const threads = placement.threads ?? settings.threads ?? defaultThreads();
    const workload = settings.encoder === BUILTIN ? "recurrent" : "transformer";
    const chosen = await chooseDevice({ choice, workload, threads });
    outcome = await train({ directory, threads, ...chosen });

    if (outcome.kind === "failed" && choice === "auto" && chosen.device !== "cpu") {
      logEvent(directory, { kind: "notice", message: fallbackNotice(outcome.message) });
      outcome = await train({ directory, threads, device: "cpu", reason: `${chosen.device} failed` });
    }
  } catch (error) {
    outcome = { kind: "failed", message: messageOf(error) };
  }
  withdrawCancel(directory);
  logEvent(directory, outcome);
}

async function train(job: TrainingJob): Promise<TrainingOutcome> {
  const child = forkWorker("train", job);
  let outcome: TrainingOutcome | undefined;
  child.on("message", (message) => (outcome = message as TrainingOutcome));
  const how = await ending(child);
  const message = `The training process ended unexpectedly (${how}). Resume the run to go on from its last checkpoint.`;
  return outcome ?? { kind: "failed", message };
}
