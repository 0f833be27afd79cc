import type { Command } from "commander";
import type { LabelOptions } from "../project/read";
import { overlay, release, type ReleaseOptions } from "../release/release";
import { formatOption, readInput } from "./input";
import type { ModelOptions } from "./model";
import { deviceOption, threadsOption } from "./runOptions";
import { startReview } from "./startReview";

export function addReleaseCommands(program: Command): void {
  program
    .command("release")
    .description("write a corpus as a dataset to publish: its splits, each label's provenance, and a dataset card")
    .argument("<path...>", "annotated files or folders of one project")
    .requiredOption("--out <dir>", "a new folder")
    .option("--predicted", "also write the suggestions that still stand in the training split, each with its score")
    .option("--no-text", "write only positions and checksums, for a corpus whose text may not be passed on")
    .option("--model <dir>", "the folder of a run, whose scores then count as evidence")
    .addOption(deviceOption())
    .addOption(threadsOption())
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling release train.conll dev.conll test.conll --out ../nested-news")
    .action(async (paths: string[], options: ReleaseOptions & ModelOptions & LabelOptions) => {
      const { files, review } = await startReview(paths, options);
      console.error(release(files, review, options));
    });

  program
    .command("overlay")
    .description("lay a release that has no text over your own copy of its corpus")
    .argument("<release>", "a folder that release --no-text wrote")
    .argument("<path...>", "your files or folders with the text")
    .requiredOption("--out <dir>", "a new folder")
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling overlay nested-conll eng.train eng.testa eng.testb --out with-text")
    .action((folder: string, paths: string[], options: { out: string } & LabelOptions) =>
      console.error(overlay(folder, readInput(paths, { ...options, plainText: true }).documents, options.out)),
    );
}
