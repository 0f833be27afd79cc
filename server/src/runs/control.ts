import { hostname } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { forkWorker } from "../base/workerProcess";
import type { RunEvent, RunState, RunSummary } from "../protocol/runs";
import { claimRun } from "./claim";
import { logEvent } from "./events";
import { isActive, readRun } from "./store";
import { requestCancel, supervise, withdrawCancel, type RunHardware } from "./supervisor";

const POLL_MS = 250;

type Listener = (event: RunEvent) => void;

/**
 * Starts or resumes runs, one after another, in a process that outlives this one. Finished runs and those already
 * in progress are skipped.
 */
export function enqueueRuns(directories: readonly string[], options: { nodePath?: string } = {}): void {
  const waiting = directories.map(readRun).filter(({ state }) => state !== "finished" && !isActive(state));
  if (waiting.length === 0) return;
  const job = waiting.map(({ directory }) => directory);
  job.forEach(markQueued);

  const execPath = options.nodePath || undefined;
  const queue = forkWorker("queue", job[0], { detached: true, stdio: ["pipe", "ignore", "ignore", "ipc"], execPath });
  // A sweep's folders may not fit on a command line, which names the first for whoever lists processes.
  // If the pipe breaks, the runs show as interrupted.
  queue.stdin!.on("error", () => {}).end(JSON.stringify(job));
  queue.on("error", (error) => {
    const message = `The training process did not start: ${error.message}. Check the path to Node.`;
    for (const directory of job) logEvent(directory, { kind: "failed", message });
  });
  if (queue.connected) queue.disconnect();
  queue.unref();
}

/** Starts or resumes a run at once, as a child of this process, and resolves when it has ended. */
export async function runAttached(path: string, onEvent: Listener, hardware?: RunHardware): Promise<RunSummary> {
  const directory = resolve(path);
  const release = await claimRun(directory);
  try {
    const before = readRun(directory);
    if (before.state === "finished") return before;
    markQueued(directory);
    // After the machine has slept, the claim has lapsed and the run looks interrupted. Here we know better.
    let isUnderWay = true;
    const skip = before.state === "created" ? 0 : before.events.length;
    const following = followRun(directory, onEvent, { skip, goesOn: () => isUnderWay });
    const supervising = supervise(directory, hardware).finally(async () => {
      isUnderWay = false;
      await following; // So that the last events are shown before a failure is.
    });
    const [run] = await Promise.all([following, supervising]);
    return run;
  } finally {
    await release();
  }
}

export function cancelRun(directory: string): void {
  if (isActive(readRun(directory).state)) requestCancel(directory);
}

/** Reports a run's events, past ones first, while it is queued or running. */
export async function followRun(
  directory: string,
  onEvent: Listener,
  { skip = 0, goesOn = isActive }: { skip?: number; goesOn?: (state: RunState) => boolean } = {},
): Promise<RunSummary> {
  for (let seen = skip; ; await sleep(POLL_MS)) {
    const run = readRun(directory);
    run.events.slice(seen).forEach((event) => onEvent(event));
    seen = run.events.length;
    if (!goesOn(run.state)) return run;
  }
}

function markQueued(directory: string): void {
  withdrawCancel(directory);
  logEvent(directory, { kind: "queued", host: hostname() });
}
