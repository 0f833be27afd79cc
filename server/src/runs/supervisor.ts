import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors";
import { STOP_SIGNALS } from "../base/signals";
import { ending, forkWorker } from "../base/workerProcess";
import type { RunSettings, TrainerMessage, TrainingJob, TrainingOutcome } from "../protocol/runs";
import { chooseDevice, defaultThreads, fallbackNotice } from "./devices";
import { logEvent } from "./events";
import { BUILTIN } from "./presets";
import { readStoredRun } from "./store";

const CANCEL = "cancel";

/** After this many, a batch's parts are so small that they are not what fills the memory. */
const MAX_DEATHS = 3;

/** Where a run trains. That may change when it is resumed. */
export type RunHardware = Partial<Pick<RunSettings, "device" | "threads">>;

/** Any process may ask. A trainer with unsaved steps stops after the current one, with a checkpoint; any other at once. */
export function requestCancel(directory: string): void {
  writeFileSync(join(directory, CANCEL), "");
}

export function isCancelRequested(directory: string): boolean {
  return existsSync(join(directory, CANCEL));
}

/** Calls back ten times a second while a cancel is requested, until the result is called. */
export function watchForCancel(directory: string, onCancel: () => void): () => void {
  const timer = setInterval(() => isCancelRequested(directory) && onCancel(), 100).unref();
  return () => clearInterval(timer);
}

export function withdrawCancel(directory: string): void {
  rmSync(join(directory, CANCEL), { force: true });
}

/** Trains a claimed run in a child process, from its last checkpoint, and logs how that ended, even in a crash. */
export async function supervise(directory: string, hardware: RunHardware = {}): Promise<void> {
  const cancelled = new AbortController();
  const stopWatching = watchForCancel(directory, () => cancelled.abort());
  let outcome: TrainingOutcome;
  try {
    logEvent(directory, { kind: "preparing" });
    const { settings } = readStoredRun(directory);
    const choice = hardware.device ?? settings.device;
    const threads = hardware.threads ?? settings.threads ?? defaultThreads();
    const workload = settings.encoder === BUILTIN ? "recurrent" : "transformer";
    const chosen = await chooseDevice({ choice, workload, threads, signal: cancelled.signal });
    const mayFallBack = choice === "auto" && chosen.device !== "cpu";
    outcome = await train({ directory, threads, ...chosen }, mayFallBack ? 0 : MAX_DEATHS);

    if (outcome.kind === "failed" && mayFallBack) {
      logEvent(directory, { kind: "notice", message: fallbackNotice(outcome.message) });
      outcome = await train({ directory, threads, device: "cpu", reason: `${chosen.device} failed` }, MAX_DEATHS);
    }
  } catch (error) {
    outcome = isCancelRequested(directory) ? { kind: "cancelled" } : { kind: "failed", message: messageOf(error) };
  }
  stopWatching();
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
    let areStepsSaved = true;
    child.on("message", (message: TrainerMessage) => {
      if (message.kind === "steps") areStepsSaved = message.areSaved;
      else outcome = message;
    });
    // While it sets up or scores it does not listen, and has nothing to lose.
    const stopWatching = watchForCancel(job.directory, () => areStepsSaved && child.kill("SIGKILL"));
    const how = await ending(child).finally(stopWatching);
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
