import { Option, type Command } from "commander";
import { schemeNames } from "../corpus/schemes";
import type { FormatName } from "../formats/annotatedFile";
import { convert, targetNames, type ConvertOptions } from "../formats/convert/convert";
import { writeOutput } from "../formats/convert/writeOutput";
import { counted } from "../formats/wording";
import { acceptScoredOption, formatOption, readInput } from "./input";

interface Options extends ConvertOptions {
  readonly out?: string;
  readonly force?: boolean;
  readonly acceptScored?: boolean;
  readonly format?: FormatName;
}

const EXAMPLES = `
Examples:
  nestling convert corpus/brat --to jsonl --out corpus.jsonl
  nestling convert train.conll --to conll --flat --out train.flat.conll
  nestling convert predictions.jsonl --accept-scored --to bsnlp --out submission`;

export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .description("write a corpus in another format, and count whatever that format cannot hold")
    .argument("<path...>", "files or folders")
    .addOption(new Option("--to <format>", "the format to write").choices(targetNames).makeOptionMandatory())
    .option("--flat", "keep only the outermost entities, one on each token")
    .option("--out <path>", "a folder for brat and bsnlp, and else a file (default: standard output)")
    .addOption(new Option("--scheme <name>", "for conll: the tag scheme").choices(schemeNames).default("IOB2"))
    .addOption(
      new Option("--layers <style>", "for conll: how nesting is written")
        .choices(["pipes", "columns"])
        .default("pipes"),
    )
    .option("--force", "replace what is already at --out")
    .addOption(acceptScoredOption())
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES)
    .action((paths: string[], options: Options, command: Command) => {
      const { to, out, force = false } = options;
      if (out === undefined && (to === "brat" || to === "bsnlp")) {
        command.error(`error: --to ${to} writes several files, so it needs --out with a folder`);
      }
      // Label Studio has a place for suggestions.
      const { files } = readInput(paths, { ...options, acceptScored: options.acceptScored ?? to === "label-studio" });
      const { output, losses } = convert(files, options);
      if (losses.counts.size > 0) console.error("Left out or changed:");
      for (const [what, count] of losses.counts) console.error(`${count.toLocaleString("en-US").padStart(9)} ${what}`);

      if (out === undefined) process.stdout.write(output as string);
      else writeOutput(output, out, files, force);
      if (typeof output !== "string") console.error(`Wrote ${counted(output.size, "file")} to ${out}.`);
    });
}
