import { resolve } from "node:path";
import type { Command } from "commander";
import { countEach } from "../base/collections";
import { isAtOrUnder } from "../base/paths";
import { findRoot, loadConfig, readConfiguredCorpus } from "../config/config";
import { sentencesOf } from "../corpus/document";
import type { AnnotatedFile, FormatName } from "../formats/annotatedFile";
import { LabelIndex } from "../formats/consistency";
import { sharedSentences, splitsByName, type Splits } from "../formats/leaks";
import { counted } from "../formats/wording";
import { formatOption, formatProblem, locate } from "./input";

interface Options {
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly format?: FormatName;
}

const FOUND_ERRORS = 1;

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("list broken lines, doubtful labels, and sentences shared between train and test; fail on errors")
    .argument("<path...>", "files or folders")
    .option("--strict", "fail on warnings too")
    .option("--json", "print JSON")
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling check corpus/train.conll corpus/test.conll")
    .action((paths: string[], { strict, json, format }: Options) => {
      const corpus = readConfiguredCorpus(paths, { format });
      const labels = new LabelIndex();
      labels.add(sentencesOf(corpus.documents));
      const problems = locate([
        ...corpus.problems,
        ...corpus.files.flatMap((file) => labels.problemsOf(file)),
        ...splitsOf(paths, corpus.files).flatMap(sharedSentences),
      ]).sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));

      const counts = countEach(problems.map((problem) => problem.severity));
      const [errors = 0, warnings = 0, notes = 0] = [counts.get("error"), counts.get("warning"), counts.get("info")];
      if (json) console.log(JSON.stringify({ files: corpus.files.length, errors, warnings, problems }, null, 2));
      else if (problems.length > 0) console.log(problems.map(formatProblem).join("\n"));
      const found = [counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")].join(", ");
      console.error(`Checked ${counted(corpus.files.length, "file")}: ${found}.`);
      if (errors > 0 || (strict && warnings > 0)) process.exitCode = FOUND_ERRORS;
    });
}

/** The splits that nestling.json states for these files, or else those that their names give. */
function splitsOf(paths: readonly string[], files: readonly AnnotatedFile[]): Splits[] {
  const root = paths.map(findRoot).find(Boolean) ?? "";
  const under = (entries: readonly string[]): AnnotatedFile[] =>
    files.filter(({ textPath, annotationPath }) =>
      [textPath, annotationPath].some((path) => entries.some((entry) => isAtOrUnder(path, resolve(root, entry)))),
    );
  const stated = Object.values(root ? loadConfig(root).corpora : {})
    .map(({ train, dev, test }) => ({ train: under(train), dev: under(dev), test: under(test) }))
    .filter(({ train }) => train.length > 0);
  return stated.length > 0 ? stated : [splitsByName(files)];
}
