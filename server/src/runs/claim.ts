import { statSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { cannotWrite, codeOf, UserError } from "../base/errors";
import type { RunEvent } from "../protocol/runs";
import { readEvents } from "./events";

/** A claim is renewed every two seconds, and lapses after this long, so it cannot outlive a killed process. */
export const LAPSE_MS = 10_000;

/** NFS may show another machine's renewal a minute late, and the clocks may differ too. */
const REMOTE_LAPSE_MS = 150_000;

const RETRY_MS = 500;

export type Release = () => Promise<void>;

/** Marks a run as being queued or trained by this process. It waits only while the last claim may be a dead process's. */
export async function claimRun(directory: string): Promise<Release> {
  const lapse = isRemote(readEvents(directory)) ? REMOTE_LAPSE_MS : LAPSE_MS;
  const [found, deadline] = [lastRenewed(directory), Date.now() + lapse + 4 * RETRY_MS];
  const givesUp = (): boolean => lastRenewed(directory) > found || Date.now() > deadline;
  try {
    return await claim(join(directory, "active"), lapse, givesUp);
  } catch (error) {
    if (codeOf(error) === "ELOCKED") {
      throw new UserError(`The run ${basename(directory)} is already in progress.`, "Wait for it, or cancel it first.");
    }
    throw cannotWrite(directory, error);
  }
}

/** When the claim on a run was last renewed, or 0 if there is none. */
export function lastRenewed(directory: string): number {
  return statSync(join(directory, "active.lock"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @param renewed As {@link lastRenewed} gave it before the events were read. */
export function isClaimed(renewed: number, events: readonly RunEvent[]): boolean {
  if (!isRemote(events)) return Date.now() - renewed < LAPSE_MS;
  // NFS also remembers that a claim did not exist, but it reads the events afresh.
  return Date.now() - Math.max(renewed, Date.parse(events.at(-1)!.time)) < REMOTE_LAPSE_MS;
}

/** Waits until no other queue is training in this folder of runs. */
export function claimTurn(folder: string): Promise<Release> {
  return claim(join(folder, "queue"), LAPSE_MS, () => false);
}

/** Whether another machine was the last to start the run. */
function isRemote(events: readonly RunEvent[]): boolean {
  const host = events.findLast((event) => event.kind === "queued")?.host;
  return host !== undefined && host !== hostname();
}

async function claim(path: string, stale: number, givesUp: () => boolean): Promise<Release> {
  // A claim is lost when its folder is deleted, or after a long sleep of the machine. Neither is a reason to crash.
  const options = { realpath: false, stale, update: 2000, onCompromised: () => undefined };
  for (; ; await sleep(RETRY_MS)) {
    try {
      const release = await lockfile.lock(path, options);
      return () => release().catch(() => undefined);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || givesUp()) throw error;
    }
  }
}
