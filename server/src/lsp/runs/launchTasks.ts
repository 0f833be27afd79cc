import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { shareOf, sum } from "../../base/collections";
import { readLabels } from "../../project/read";
import { profileOf, type Profile } from "../../corpus/statistics";
import { documentsBySource } from "../../formats/sources";
import type { RunRequest } from "../../protocol/runs";
import { prepareProjectFolder } from "../../decisions/folder";
import { readDataset } from "../../runs/dataset";
import { planRun, type PlannedRun } from "../../runs/store";
import { ensureRun, planSweep, type Grid, type SweepRun } from "../../runs/sweep";

/** These make up about a sixth of English prose, and next to none of any other language's. */
const ENGLISH_WORDS = new Set(["the", "of", "and", "that", "with", "for", "from", "by", "was", "is"]);
const ENGLISH_SHARE = 0.05;

/** What a plan needs to know of the files. */
export interface Survey {
  readonly sentences: number;
  readonly tokens: number;
  readonly isEnglish: boolean;
  readonly notices: readonly string[];
}

export function survey(files: RunRequest): Survey {
  const { train, notices } = readDataset(files);
  const sample = train.slice(0, 2000).flatMap(({ tokens }) => tokens);
  return {
    sentences: train.length,
    tokens: sum(train.map(({ tokens }) => tokens.length)),
    isEnglish: shareOf(sample, (token) => ENGLISH_WORDS.has(token.toLowerCase())) > ENGLISH_SHARE,
    notices,
  };
}

export function profile({ root, paths }: { root: string; paths: readonly string[] }): Profile {
  const sources = [...documentsBySource(readLabels(paths).files)];
  return profileOf(new Map(sources.map(([name, all]) => [isAbsolute(name) ? relative(root, name) || "." : name, all])));
}

/** Makes the folders of a run or a sweep under .nestling/runs, and writes nothing unless all of them are valid. */
export function createRuns({ root, request, grid }: { root: string; request: RunRequest; grid: Grid }): string[] {
  const parent = join(root, ".nestling", "runs");
  const alone = (run: PlannedRun): SweepRun[] => [{ ...run, directory: vacantFolder(parent, run.settings.preset) }];
  const runs =
    grid.gammas.length * grid.seeds > 1
      ? planSweep(vacantFolder(parent, "sweep"), request, grid)
      : alone(planRun({ ...request, gamma: grid.gammas[0] }));
  prepareProjectFolder(root);
  return runs.map((run) => ensureRun(run).directory);
}

function vacantFolder(parent: string, stem: string): string {
  for (let number = 1; ; number++) {
    const folder = join(parent, `${stem}-${number}`);
    if (!existsSync(folder)) return folder;
  }
}
