import { InvalidArgumentError, Option, type Command } from "commander";
import type { RunSummary } from "../protocol/runs";
import { heldBySlurm, submitArray } from "../runs/slurm";
import { isActive } from "../runs/store";
import { ensureRun, planSweep } from "../runs/sweep";
import { percent } from "./columns";
import { preflight, trainInForeground } from "./foregroundRun";
import { addRunOptions, probability, requestOf, wholeNumber, type RunOptions } from "./runOptions";

interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

interface Options extends RunOptions {
  readonly out: string;
  readonly gammas?: number[];
  readonly seeds: number;
  readonly shard?: Shard;
  readonly slurm?: boolean;
  readonly sbatch?: string[];
}

const DEFAULT_GAMMAS = [0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1];

export function addSweepCommand(program: Command): void {
  addRunOptions(program.command("sweep").description("train one run for each γ and seed; finished runs are skipped"))
    .requiredOption("--out <dir>", "a folder for the runs")
    .option("--gammas <list>", `default: ${DEFAULT_GAMMAS.join()}`, gammasIn)
    .option("--seeds <n>", "how many seeds, counting up from --seed", wholeNumber(1), 1)
    .option("--shard <i/n>", "train only every nth run from the ith, to split a sweep over machines", parseShard)
    .option("--slurm", "submit the unfinished runs as a Slurm job array, and return at once")
    .addOption(
      new Option("--sbatch <option>", "pass this on to sbatch, as in --sbatch=--time=60; may be repeated")
        .argParser((option, earlier: string[] = []) => [...earlier, option])
        .implies({ slurm: true }),
    )
    .option("--resume", "accepted for symmetry with train: a sweep always resumes")
    .addHelpText(
      "after",
      "\nExample:\n  nestling sweep --train train.conll --gammas 0,0.01,1 --seeds 3 --out runs/gamma",
    )
    .action(sweep);
}

async function sweep(options: Options, command: Command): Promise<void> {
  const { out, gammas = DEFAULT_GAMMAS, seeds, shard = { index: 1, count: 1 }, device, threads } = options;
  const all = planSweep(out, requestOf(options, command), { gammas, seeds });
  // A login node seldom has the compute nodes' GPU.
  await preflight(options.slurm ? { ...all[0]!.settings, device: "auto" } : all[0]!.settings);
  const runs = all.filter((_, position) => position % shard.count === shard.index - 1).map(ensureRun);
  if (options.slurm) return submit(runs, options);

  console.log(["gamma", "seed", "within", "out", "overall", "run"].join("\t"));
  for (const [position, { directory, name, settings }] of runs.entries()) {
    console.error(`Run ${position + 1} of ${runs.length}: ${name}`);
    const { within, out, overall } = (await trainInForeground(directory, { device, threads })).metrics!.scores.default;
    const f1s = [within, out, overall].map(({ f1, gold }) => (gold === 0 ? "-" : percent(f1)));
    console.log([settings.gamma, settings.seed, ...f1s, directory].join("\t"));
  }
}

function submit(runs: readonly RunSummary[], { out, device, threads, sbatch = [] }: Options): void {
  const idle = runs.filter(({ state }) => state !== "finished" && !isActive(state)).map(({ directory }) => directory);
  const held = heldBySlurm(idle);
  const waiting = idle.filter((directory) => !held.includes(directory));
  if (waiting.length === 0) return console.error("Every run is finished, running or pending. Nothing was submitted.");
  const job = submitArray({
    command: [
      process.execPath,
      process.argv[1]!,
      "train",
      "--resume",
      ...(device ? ["--device", device] : []),
      "--out",
    ],
    runs: waiting,
    folder: out,
    sbatchOptions: [...(threads ? [`--cpus-per-task=${threads}`] : []), ...sbatch],
  });
  console.error(`Submitted ${waiting.length} of ${runs.length} runs. Their results and logs will arrive in ${out}.`);
  console.log(job);
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("Give it as in 2/4, counting from 1.");
  return { index, count };
}

function gammasIn(list: string): number[] {
  if (/,0\d/.test(list)) throw new InvalidArgumentError("Write decimals with a point, as in 0,0.01,1.");
  return list.split(",").map(probability);
}
