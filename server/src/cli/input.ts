import { isAbsolute, join, relative, resolve } from "node:path";
import { Option } from "commander";
import { getOrCreate } from "../base/collections";
import { isAtOrUnder } from "../base/paths";
import { reportProgress } from "../base/progress";
import { formatNames, type Problem } from "../formats/annotatedFile";
import { projectFiles } from "../config/projectFiles";
import { UNREADABLE } from "../formats/open";
import { LineIndex } from "../formats/text";
import { counted } from "../formats/wording";
import { readLabels, type LabelledFiles, type LabelOptions } from "../project/read";
import type { Workspace } from "../project/workspace";

const MOST_SHOWN = 5;
const READ_OTHERWISE = [
  "unread-labels",
  "unknown-type",
  "offset-convention",
  "extra-column",
  "stray-blank-line",
  "no-entity-tags",
  "form-with-two-types",
];

export function formatOption(): Option {
  return new Option("--format <name>", "the format of the input, if not the one detected").choices(formatNames);
}

export function acceptScoredOption(): Option {
  return new Option(
    "--accept-scored",
    "take entities that have a score, as predict and suggest write them, for labels",
  );
}

/** Reads a command's PATH arguments. Bad lines are reported on standard error and do not stop the command. */
export function readInput(paths: readonly string[], options: LabelOptions = {}, workspace?: Workspace): LabelledFiles {
  const { format, plainText, acceptScored, side } = options;
  reportProgress("reading");
  const input = readLabels(paths, { format, plainText, acceptScored, side }, workspace);
  reportProgress(`working on ${counted(input.files.length, "file")}`);
  warnAbout(input.problems, paths);
  for (const { path, line, message } of input.logProblems)
    console.error(`${asGiven(path, paths)}:${line}:1: warning: ${message}`);
  for (const notice of input.notices) console.error(notice);
  return input;
}

/** A path as the user would write it, going by the arguments. */
export function asGiven(path: string, given: readonly string[]): string {
  const around = given.find((argument) => isAtOrUnder(path, resolve(argument)));
  if (around !== undefined) return join(around, relative(around, path));
  return given.some((argument) => isAbsolute(argument)) ? path : relative(".", path);
}

/** Mentions the problems that change what was read. `check` lists them all. */
export function warnAbout(problems: readonly Problem[], given: readonly string[] = []): void {
  const serious = problems.filter(
    ({ severity, skipped, code }) => severity === "error" || skipped || READ_OTHERWISE.includes(code),
  );
  for (const problem of locate(serious.slice(0, MOST_SHOWN), given))
    console.error(formatProblem({ ...problem, severity: "warning" }));
  const lines = serious.filter((problem) => problem.skipped).length;
  const files = serious.filter((problem) => problem.code === UNREADABLE).length;
  // The command goes on with the rest, but its result is not that of the whole input.
  if (files > 0) process.exitCode = 1;
  const skipped = [lines > 0 && counted(lines, "line"), files > 0 && counted(files, "file")].filter(Boolean);
  const summary = [
    skipped.length > 0 && `Skipped ${skipped.join(" and ")}.`,
    serious.length > MOST_SHOWN && `"nestling check" lists ${counted(serious.length - MOST_SHOWN, "more problem")}.`,
  ].filter(Boolean);
  if (summary.length > 0) console.error(summary.join(" "));
}

/** Lines and columns count from 1. */
export interface LocatedProblem extends Pick<Problem, "severity" | "code" | "message"> {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export function locate(problems: readonly Problem[], given: readonly string[]): LocatedProblem[] {
  const indexes = new Map<string, LineIndex>();
  return problems.map(({ path, range, severity, code, message }) => {
    const index = (): LineIndex => getOrCreate(indexes, path, () => new LineIndex(projectFiles.read(path)?.text ?? ""));
    const { line, character } = range.from === 0 ? { line: 0, character: 0 } : index().positionAt(range.from);
    return { file: asGiven(path, given), line: line + 1, column: character + 1, severity, code, message };
  });
}

export function formatProblem({ file, line, column, severity, message }: LocatedProblem): string {
  return `${file}:${line}:${column}: ${severity}: ${message}`;
}
