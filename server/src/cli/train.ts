import type { Command } from "commander";
import type { RunSummary } from "../protocol/runs";
import { duration } from "../protocol/runsPanelText";
import { createRun, isRun, planRun, requireSameRun, requireVacant } from "../runs/store";
import { preflight, trainInForeground } from "./foregroundRun";
import { addRunOptions, probability, requestOf, type RunOptions } from "./runOptions";
import { nestedTable } from "./nestedTable";

interface Options extends RunOptions {
  readonly out: string;
  readonly resume?: boolean;
  readonly json?: boolean;
}

export function addTrainCommand(program: Command): void {
  addRunOptions(program.command("train").description("train a span model on flat labels"))
    .requiredOption("--out <dir>", "a new folder for the run")
    .option(
      "--gamma <p>",
      "how often a span within an entity counts as a negative (default: the preset's)",
      probability,
    )
    .option("--resume", "go on from the last checkpoint in --out, or from the start if there is none")
    .option("--json", "print the scores as JSON")
    .addHelpText(
      "after",
      "\nExample:\n  nestling train --train train.conll --dev dev.conll --preset quick --out runs/first",
    )
    .action(train);
}

async function train(options: Options, command: Command): Promise<void> {
  const { out, resume, device, threads } = options;
  if (resume && isRun(out)) {
    if (options.train) requireSameRun(out, planRun(requestOf(options, command)));
  } else {
    const request = requestOf(options, command);
    requireVacant(out);
    const planned = planRun(request);
    await preflight(planned.settings);
    createRun(out, planned);
  }
  const run = await trainInForeground(out, { device, threads });
  console.log(options.json ? JSON.stringify(run.metrics, null, 2) : summary(run));
}

function summary({ directory, metrics }: RunSummary): string {
  const { split, scores, bestEpoch, trainingSeconds } = metrics!;
  return [
    `Trained for ${duration(trainingSeconds)}. The model of epoch ${bestEpoch} is in ${directory}.`,
    `On the ${split} split, with the default decoding:\n${nestedTable(scores.default)}`,
    `With the paper's decoding:\n${nestedTable(scores.paper)}`,
  ].join("\n\n");
}
