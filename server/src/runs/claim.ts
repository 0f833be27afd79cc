import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { cannotWrite, codeOf, UserError } from "../base/errors";

/** A claim is renewed every two seconds, and lapses after this long, so it cannot outlive a killed process. */
export const LAPSE_MS = 10_000;

const RETRY_MS = 500;

export type Release = () => Promise<void>;

/** Marks a run as being queued or trained by this process. It waits only as long as a dead process's claim can last. */
export async function claimRun(directory: string): Promise<Release> {
  try {
    return await claim(join(directory, "active"), Date.now() + LAPSE_MS + 4 * RETRY_MS);
  } catch (error) {
    if (codeOf(error) === "ELOCKED") {
      throw new UserError(`The run ${basename(directory)} is already in progress.`, "Wait for it, or cancel it first.");
    }
    throw cannotWrite(directory, error);
  }
}

export function isClaimed(directory: string): boolean {
  return lockfile.checkSync(join(directory, "active"), { realpath: false, stale: LAPSE_MS });
}

/** Waits until no other queue is training in this folder of runs. */
export function claimTurn(folder: string): Promise<Release> {
  return claim(join(folder, "queue"), Infinity);
}

async function claim(path: string, deadline: number): Promise<Release> {
  // A claim is lost when its folder is deleted, or after a long sleep of the machine. Neither is a reason to crash.
  const options = { realpath: false, stale: LAPSE_MS, update: 2000, onCompromised: () => undefined };
  for (; ; await sleep(RETRY_MS)) {
    try {
      const release = await lockfile.lock(path, options);
      return () => release().catch(() => undefined);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || Date.now() > deadline) throw error;
    }
  }
}
