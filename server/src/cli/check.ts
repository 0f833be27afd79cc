import { join } from "node:path";
import type { Command } from "commander";
import { countEach } from "../base/collections";
import { reportProgress } from "../base/progress";
import { PROJECT_FOLDER } from "../decisions/folder";
import type { FormatName } from "../formats/annotatedFile";
import { counted } from "../formats/wording";
import { sharedSentences } from "../project/leaks";
import { decisionProblems } from "../project/problems";
import type { Project } from "../project/project";
import { readLabels, type LabelledFile } from "../project/read";
import { asGiven, formatOption, formatProblem, locate, type LocatedProblem } from "./input";

interface Options {
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly format?: FormatName;
}

const FOUND_ERRORS = 1;

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("list broken lines, disputes, and sentences shared between train and test; fail on errors")
    .argument("<path...>", "files or folders")
    .option("--strict", "fail on warnings too")
    .option("--json", "print JSON")
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling check corpus/train.conll corpus/test.conll")
    .action((paths: string[], { strict, json, format }: Options) => {
      reportProgress("reading");
      const corpus = readLabels(paths, { format });
      const { files } = corpus;
      const inFiles = [
        ...corpus.problems,
        ...files.flatMap(({ labels }) => decisionProblems(labels)),
        ...sharedSentences(files),
      ];
      const inProjects = [...new Set(files.map(({ project }) => project))].flatMap((project) =>
        projectProblems(project, files),
      );
      const problems = locate(inFiles, paths)
        .concat(inProjects.map((each) => ({ ...each, file: asGiven(each.file, paths) })))
        .sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));

      const counts = countEach(problems.map((problem) => problem.severity));
      const [errors = 0, warnings = 0, notes = 0] = [counts.get("error"), counts.get("warning"), counts.get("info")];
      if (json) console.log(JSON.stringify({ files: corpus.files.length, errors, warnings, problems }, null, 2));
      else if (problems.length > 0) console.log(problems.map(formatProblem).join("\n"));
      const found = [counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")].join(", ");
      console.error(`Checked ${counted(corpus.files.length, "file")}: ${found}.`);
      if (errors > 0 || (strict && warnings > 0)) process.exitCode = FOUND_ERRORS;
    });
}

/** Damaged lines of the log, and decisions about files that have gone and whose sentences none of these files has. */
function projectProblems(project: Project, files: readonly LabelledFile[]): LocatedProblem[] {
  const placed = new Set(files.flatMap(({ labels }) => labels.placement.all.map(({ id }) => id)));
  const lost = project.strayDecisions
    .map((all) => all.filter(({ id }) => !placed.has(id)))
    .filter(({ length }) => length > 0);
  return [
    ...project.problems.map(({ path, line, message }): LocatedProblem => ({
      file: path,
      line,
      column: 1,
      severity: "error",
      code: "damaged-log",
      message,
    })),
    ...lost.map((decisions): LocatedProblem => ({
      file: join(project.root, PROJECT_FOLDER),
      line: 1,
      column: 1,
      severity: "warning",
      code: "unplaced-decision",
      message: `${decisions[0]!.file} no longer exists, and none of the checked files has the sentences of its ${counted(decisions.length, "decision")}.`,
    })),
  ];
}
