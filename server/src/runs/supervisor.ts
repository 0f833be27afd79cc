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

/** Ctrl+C, Slurm's or the system's warning before it kills, and a terminal that closes. Each saves a checkpoint. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** After this many, a batch's parts are so small that they are not what fills the memory. */
const MAX_DEATHS = 3;

/** Where a run trains. That may change when it is resumed. */
export type RunHardware = Partial<Pick<RunSettings, "device" | "threads">>;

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
export async function supervise(directory: string, hardware: RunHardware = {}): Promise<void> {
  let outcome: TrainingOutcome;
  try {
    logEvent(directory, { kind: "preparing" });
    const { settings } = readStoredRun(directory);
    const choice = hardware.device ?? settings.device;
    const threads = hardware.threads ?? settings.threads ?? defaultThreads();
    const workload = settings.encoder === BUILTIN ? "recurrent" : "transformer";
    const chosen = await chooseDevice({ choice, workload, threads });
    const mayFallBack = choice === "auto" && chosen.device !== "cpu";
    outcome = await train({ directory, threads, ...chosen }, mayFallBack ? 0 : MAX_DEATHS);

    if (outcome.kind === "failed" && mayFallBack) {
      logEvent(directory, { kind: "notice", message: fallbackNotice(outcome.message) });
      outcome = await train({ directory, threads, device: "cpu", reason: `${chosen.device} failed` }, MAX_DEATHS);
    }
  } catch (error) {
    outcome = { kind: "failed", message: messageOf(error) };
  }
  withdrawCancel(directory);
  logEvent(directory, outcome);
}

/**
 * Running out of memory seldom throws: Electron traps, and Linux kills. So a trainer that dies is started again from
 * its checkpoint, with each batch in smaller parts.
 */
async function train(job: TrainingJob, maxDeaths: number): Promise<TrainingOutcome> {
  for (let deaths = 0; ; deaths++) {
    const child = forkWorker("train", { ...job, deaths });
    let outcome: TrainingOutcome | undefined;
    child.on("message", (message) => (outcome = message as TrainingOutcome));
    const how = await ending(child);
    if (outcome) return outcome;
    if (isCancelRequested(job.directory) || STOP_SIGNALS.some((signal) => signal === child.signalCode)) {
      return { kind: "cancelled" };
    }
    const death = `The training process ended unexpectedly (${how}).`;
    if (deaths === maxDeaths) {
      const nextStep =
        "If memory ran out, free some and resume the run, or train fewer top layers or a smaller encoder.";
      return { kind: "failed", message: `${death} ${nextStep}` };
    }
    const message = `${death} In case memory ran out, it goes on from its last checkpoint with batches in smaller parts.`;
    logEvent(job.directory, { kind: "notice", message });
  }
}
