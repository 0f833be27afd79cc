import { writeFileSync } from "node:fs";
import { constants, setPriority } from "node:os";

const PRIORITY = constants.priority.PRIORITY_BELOW_NORMAL;

/** Lets the editor have the processor first. For a detached process, whose children inherit it. */
export function giveWay(): void {
  try {
    setPriority(PRIORITY);
    // Linux shares the processor equally among sessions, whatever their processes' priorities, unless this says otherwise.
    if (process.platform === "linux") writeFileSync("/proc/self/autogroup", String(PRIORITY), { flag: "r+" });
  } catch {
    // Not every kernel or sandbox allows it, and the run is none the worse.
  }
}
