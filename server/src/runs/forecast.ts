/** How long a run will take on this machine's CPU, and which preset to propose. */
import { totalmem } from "node:os";
import { UserError } from "../base/errors";
import { workloadNames, type Workload } from "../protocol/devices";
import type { HeadName, PresetName } from "../protocol/runs";
import { defaultThreads, probe } from "./devices";
import { defaultEpochs, presets } from "./presets";

/** What each workload's trial took on the one Zen 5 core where the presets' costs were measured. */
const REFERENCE_MILLISECONDS: Readonly<Record<Workload, number>> = { recurrent: 0.9, transformer: 11, frozen: 3.7 };

/** How many times slower than the biaffine head each is. */
const HEAD_COSTS: Readonly<Record<HeadName, number>> = { biaffine: 1, spert: 1.2, dspert: 2.4, crf: 1 };

/** Choosing the device, building the graphs and scoring. */
const SECONDS_AROUND_TRAINING = 5;

/** A pretrained encoder is proposed if a first run on it takes no longer than this, and the editor keeps its memory. */
const PATIENCE_SECONDS = 45 * 60;
const LEAST_MEMORY_BYTES = 6e9;

export interface Machine {
  /** For each workload, how many times longer it takes than on the reference. */
  readonly slowness: Readonly<Record<Workload, number>>;
  readonly memoryBytes: number;
}

export interface CorpusSize {
  readonly sentences: number;
  readonly tokens: number;
}

/** Takes about two seconds. */
export async function measureMachine(options: { threads?: number; nodePath?: string }): Promise<Machine> {
  const request = { threads: options.threads || defaultThreads(), nodePath: options.nodePath || undefined };
  const slowness = { ...REFERENCE_MILLISECONDS };
  for (const workload of workloadNames) {
    const trial = await probe("cpu", { ...request, workload });
    if ("failure" in trial) throw new UserError("Models cannot run here.", trial.failure);
    slowness[workload] = trial.milliseconds / REFERENCE_MILLISECONDS[workload];
  }
  return { slowness, memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity) };
}

/** For runs that differ only in γ and seed, and so share their frozen layers. A run reports its own time left. */
export function estimateSeconds(
  run: { preset: PresetName; head?: HeadName; epochs?: number },
  corpus: CorpusSize,
  { slowness }: Machine,
  runs = 1,
): number {
  const { costs, head } = presets[run.preset];
  const secondsOf = (workload: Workload): number => ((costs[workload] ?? 0) * slowness[workload] * corpus.tokens) / 1e6;
  const epoch = (secondsOf("recurrent") + secondsOf("transformer")) * HEAD_COSTS[run.head ?? head];
  const epochs = run.epochs ?? defaultEpochs(run.preset, corpus.sentences);
  return secondsOf("frozen") + runs * (SECONDS_AROUND_TRAINING + epochs * epoch);
}

/** The preset that has scored best for the language, if this machine trains it soon enough. */
export function proposePreset(corpus: CorpusSize & { readonly isEnglish: boolean }, machine: Machine): PresetName {
  const preset = corpus.isEnglish ? "frozen" : "multilingual";
  const fits =
    machine.memoryBytes >= LEAST_MEMORY_BYTES && estimateSeconds({ preset }, corpus, machine) <= PATIENCE_SECONDS;
  return fits ? preset : "builtin";
}
