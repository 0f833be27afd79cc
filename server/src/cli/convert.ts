import type { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { flatten } from "../corpus/document";
import { jsonlLine } from "../formats/jsonl/write";
import { formatOption, readInput } from "./input";

export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .argument("<path...>", "files or folders")
    .requiredOption("--to <format>", "jsonl")
    .option("--flat", "keep only the outermost entities")
    .option("--out <path>", "where to write")
    .addOption(formatOption())
    .action((paths: string[], options: { flat?: boolean; out?: string }) => {
      const lines = readInput(paths, options as object).documents.flatMap((document) =>
        document.sentences.map((sentence) => `${jsonlLine(document, options.flat ? flatten(sentence) : sentence)}\n`),
      );
      if (options.out) writeFileAtomic.sync(options.out, lines.join(""));
      else process.stdout.write(lines.join(""));
    });
}
