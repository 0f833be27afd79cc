import { basename, dirname } from "node:path";
import { claimRun, claimTurn, type Release } from "./claim";
import { logEvent } from "./events";
import { isCancelRequested, supervise, withdrawCancel } from "./supervisor";

/** Trains runs in order. Queues that share a folder of runs take turns, so that one run has the machine. */
export async function workQueue(directories: readonly string[]): Promise<void> {
  const waiting = new Map<string, Release>();
  for (const directory of directories) {
    // If the claim fails, another process has the run, or its folder is gone.
    const release = await claimRun(directory).catch(() => undefined);
    if (release) waiting.set(directory, release);
  }

  const dropCancelled = (): void => {
    for (const [directory, release] of waiting) {
      if (!isCancelRequested(directory)) continue;
      waiting.delete(directory);
      withdrawCancel(directory);
      logEvent(directory, { kind: "cancelled" });
      void release();
    }
  };
  const watcher = setInterval(dropCancelled, 250);
  const endTurn = await claimTurn(folderOfRuns(directories[0]!));
  for (const [directory, release] of waiting) {
    waiting.delete(directory);
    // It throws only if the run's own log cannot be written, and the next run may fare better.
    await supervise(directory).catch(() => undefined);
    await release();
  }
  clearInterval(watcher);
  await endTurn();
}

/** A sweep's runs are one level further down than single runs. */
function folderOfRuns(directory: string): string {
  const grandparent = dirname(dirname(directory));
  return basename(grandparent) === "runs" ? grandparent : dirname(directory);
}
