import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { appendWhole } from "../base/writing";
import type { RunEvent, RunEventBody } from "../protocol/runs";

const FILE = "events.jsonl";

export function logEvent(directory: string, event: RunEventBody): void {
  appendWhole(join(directory, FILE), JSON.stringify({ time: new Date().toISOString(), ...event }) + "\n");
}

/** Changes whenever an event is logged. */
export function lastLogged(directory: string): number | undefined {
  return statSync(join(directory, FILE), { throwIfNoEntry: false })?.mtimeMs;
}

export function readEvents(directory: string): RunEvent[] {
  const path = join(directory, FILE);
  if (!existsSync(path)) return [];
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      try {
        // A killed process can leave half a line, to which the next event is then joined.
        const event = JSON.parse(line.slice(line.lastIndexOf('{"time"'))) as RunEvent;
        return typeof event.kind === "string" ? [event] : [];
      } catch {
        return [];
      }
    });
}
