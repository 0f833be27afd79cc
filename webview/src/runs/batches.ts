import type { RunRow } from "../../../server/src/protocol/runsPanel";

/** A sweep, or a run that stands alone. */
export interface Batch {
  readonly id: string;
  readonly name: string;
  readonly isSweep: boolean;
  readonly runs: readonly RunRow[];
}

/** In the order of the list, with a sweep's runs by γ and seed. */
export function batchesOf(runs: readonly RunRow[]): Batch[] {
  const idOf = (run: RunRow): string => run.sweep?.directory ?? run.directory;
  return [...new Set(runs.map(idOf))].map((id) => {
    const members = runs
      .filter((run) => idOf(run) === id)
      .sort((a, b) => a.settings.gamma - b.settings.gamma || a.settings.seed - b.settings.seed);
    const { sweep, name } = members[0]!;
    return { id, name: sweep?.name ?? name, isSweep: sweep !== undefined, runs: members };
  });
}

export function directoriesOf(runs: readonly RunRow[]): string[] {
  return runs.map(({ directory }) => directory);
}

export function isScored({ state, metrics }: RunRow): boolean {
  return state === "finished" && metrics !== undefined;
}

export function canResume({ state }: RunRow): boolean {
  return state === "created" || state === "cancelled" || state === "interrupted" || state === "failed";
}
