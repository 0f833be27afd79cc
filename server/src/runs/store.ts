import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors";
import { projectPath } from "../base/paths";
import { readStored, writeStored } from "../base/storedJson";
import { requireEmptyFolder } from "../base/writing";
import type { RunEvent, RunRequest, RunSettings, RunState, RunSummary, ScoredSentence } from "../protocol/runs";
import { isClaimed, LAPSE_MS, lastRenewed } from "./claim";
import { fingerprintsOf, readDataset, saveDataset, type Dataset } from "./dataset";
import { logEvent, readEvents } from "./events";
import { pathResolver, projectOf, storedPath, withPaths } from "./paths";
import { presets, recipeSchema } from "./presets";
import { readMetrics, readScoredSentences } from "./results";
import { resolveSettings, settingsSchema } from "./settings";

/** Version 1 stored absolute paths. */
const VERSION = 2;
const FILE = "run.json";
/** Lies in a folder while it is being made a run, so that what a crash leaves there is known to be ours. */
const UNDER_CONSTRUCTION = "run.partial";

const split = z.object({ sentences: z.number(), entities: z.number(), sha256: z.string() });
const runSchema = z.object({
  created: z.string(),
  /** The way from the run to the folder that its paths start from. */
  project: z.string().optional(),
  settings: settingsSchema,
  recipe: recipeSchema,
  data: z.object({ train: split, dev: split, test: split }),
});
export type StoredRun = z.infer<typeof runSchema>;

/** A run that has been checked, and of which nothing is written yet. */
export interface PlannedRun {
  readonly settings: RunSettings;
  readonly dataset: Dataset;
}

export function planRun(request: RunRequest, dataset = readDataset(request)): PlannedRun {
  return { settings: resolveSettings(request, dataset.train.length), dataset };
}

/** Makes a run's folder, with a copy of its data, so that the corpus may be edited while the run waits or trains. */
export function createRun(directory: string, request: RunRequest | PlannedRun): RunSummary {
  const { settings, dataset } = "dataset" in request ? request : planRun(request);
  requireVacant(directory);
  try {
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, UNDER_CONSTRUCTION), "");
  } catch (error) {
    throw new UserError(`${directory} cannot be created: ${messageOf(error)}.`, "Choose another folder for the run.");
  }
  const project = projectOf(settings);
  saveDataset(directory, dataset, (path) => storedPath(project, path));
  const { recipe } = presets[settings.preset];
  const run: StoredRun = {
    created: new Date().toISOString(),
    project: projectPath(resolve(directory), project) || ".",
    settings: withPaths(settings, (path) => storedPath(project, path)),
    recipe,
    data: fingerprintsOf(dataset),
  };
  writeStored(join(directory, FILE), VERSION, run);
  rmSync(join(directory, UNDER_CONSTRUCTION), { force: true });
  for (const message of dataset.notices) logEvent(directory, { kind: "notice", message });
  return readRun(directory);
}

export function requireVacant(directory: string): void {
  if (isRun(directory)) {
    throw new UserError(`${directory} already holds a run.`, "Resume it with --resume, or choose another folder.");
  }
  if (!isHalfMade(directory)) requireEmptyFolder(directory);
}

/** Whether the folder holds what an interrupted {@link createRun} leaves, and nothing else. */
function isHalfMade(directory: string): boolean {
  const isOurs = (name: string): boolean =>
    name === UNDER_CONSTRUCTION || /^\.?(data|run)\.json(\.\d+(\.tmp)?)?$/.test(name);
  return existsSync(join(directory, UNDER_CONSTRUCTION)) && readdirSync(directory).every(isOurs);
}

/** Refuses to pass off a stored run as the planned one. Where it runs, and where its files lie, may differ. */
export function requireSameRun(directory: string, planned: PlannedRun): void {
  const { settings, data } = readStoredRun(directory);
  const incidental = ["train", "dev", "test", "format", "device", "threads"];
  const keys = Object.keys({ ...settings, ...planned.settings }) as (keyof RunSettings)[];
  const differing: string[] = keys.filter(
    (key) => !incidental.includes(key) && !isDeepStrictEqual(settings[key], planned.settings[key]),
  );
  if (!isDeepStrictEqual(data, fingerprintsOf(planned.dataset))) differing.push("data");
  if (differing.length > 0) {
    throw new UserError(
      `${directory} holds a run that differs from this one in: ${differing.join(", ")}.`,
      `Choose another folder, or go on with that run as it was: nestling train --resume --out ${directory}`,
    );
  }
}

export function isRun(directory: string): boolean {
  return existsSync(join(directory, FILE));
}

export function readStoredRun(directory: string): StoredRun {
  if (!isRun(directory)) {
    throw new UserError(
      `${directory} is no run: it has no ${FILE}.`,
      "Choose a folder made by `nestling train --out`.",
    );
  }
  const run = readStored(join(directory, FILE), VERSION, runSchema, "Restore the file from a copy, or delete the run.");
  return { ...run, settings: withPaths(run.settings, pathResolver(directory, run.project)) };
}

export function readRun(path: string): RunSummary {
  const directory = resolve(path);
  const { created, settings } = readStoredRun(directory);
  // In this order: a process logs its last event before it gives up its claim.
  const renewed = lastRenewed(directory);
  const events = readEvents(directory);
  const claimed = isClaimed(renewed, events);
  const metrics = readMetrics(directory);
  return { name: basename(directory), directory, created, settings, state: stateOf(events, claimed), events, metrics };
}

/** What a finished run made of its test split, or of dev if it had none. */
export function readScored(directory: string): ScoredSentence[] {
  const { data, project } = readStoredRun(directory);
  const locate = pathResolver(directory, project);
  const scored = readScoredSentences(directory, data.test.sentences || data.dev.sentences);
  return scored.map((sentence) => ({ ...sentence, path: locate(sentence.path) }));
}

/** The runs in a folder and in its sweeps, oldest first. One that cannot be read is reported and left out. */
export function listRuns(folder: string, onUnreadable?: (error: unknown) => void): RunSummary[] {
  const runs = runDirectories(folder, onUnreadable).flatMap((directory) => {
    try {
      return [readRun(directory)];
    } catch (error) {
      onUnreadable?.(error);
      return [];
    }
  });
  return runs.sort((a, b) => a.created.localeCompare(b.created));
}

export function runDirectories(folder: string, onUnreadable?: (error: unknown) => void, depth = 2): string[] {
  if (isRun(folder)) return [folder];
  if (depth === 0 || !existsSync(folder)) return [];
  try {
    const inside = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return inside.flatMap(({ name }) => runDirectories(join(folder, name), onUnreadable, depth - 1));
  } catch (error) {
    onUnreadable?.(error);
    return [];
  }
}

export function deleteRun(directory: string): void {
  if (isActive(readRun(directory).state)) {
    throw new UserError(`The run ${basename(directory)} is in progress.`, "Cancel it before you delete it.");
  }
  rmSync(directory, { recursive: true, maxRetries: 3 });
}

export function isActive(state: RunState): boolean {
  return state === "queued" || state === "running";
}

function stateOf(events: readonly RunEvent[], claimed: boolean): RunState {
  const last = events.findLast(({ kind }) => kind !== "notice");
  if (!last) return "created";
  if (last.kind === "finished" || last.kind === "cancelled" || last.kind === "failed") return last.kind;
  // The process that claims a queued run needs a moment to start.
  if (last.kind === "queued" && (claimed || Date.now() - Date.parse(last.time) < 2 * LAPSE_MS)) return "queued";
  return claimed ? "running" : "interrupted";
}
