import { InvalidArgumentError, type Command } from "commander";
import { ensureRun, planSweep } from "../runs/sweep";
import { preflight, trainInForeground } from "./foregroundRun";
import { addRunOptions, probability, requestOf, wholeNumber, type RunOptions } from "./runOptions";

interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

interface Options extends RunOptions {
  readonly gammas?: number[];
  readonly seeds: number;
  readonly shard?: Shard;
}

const DEFAULT_GAMMAS = [0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1];

export function addSweepCommand(program: Command): void {
  addRunOptions(program.command("sweep").description("train one run for each γ and seed; finished runs are skipped"))
    .option("--gammas <list>", `default: ${DEFAULT_GAMMAS.join()}`, (text) => text.split(",").map(probability))
    .option("--seeds <n>", "how many seeds, counting up from --seed", wholeNumber(1), 1)
    .option("--shard <i/n>", "train only every nth run from the ith, to split a sweep over machines", parseShard)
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
  await preflight(all[0]!.settings);
  const runs = all.filter((_, position) => position % shard.count === shard.index - 1).map(ensureRun);

  console.log(["gamma", "seed", "within", "out", "overall", "run"].join("\t"));
  for (const [position, { directory, name, settings }] of runs.entries()) {
    console.error(`Run ${position + 1} of ${runs.length}: ${name}`);
    const { within, out, overall } = (await trainInForeground(directory, { device, threads })).metrics!.scores.default;
    const f1s = [within, out, overall].map(({ f1, gold }) => (gold === 0 ? "-" : (100 * f1).toFixed(1)));
    console.log([settings.gamma, settings.seed, ...f1s, directory].join("\t"));
  }
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("Give it as in 2/4, counting from 1.");
  return { index, count };
}
