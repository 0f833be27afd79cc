import { Option } from "commander";
import { getOrCreate } from "../base/collections";
import { readConfiguredCorpus } from "../config/config";
import { formatNames, type Problem, type ReadOptions } from "../formats/annotatedFile";
import { diskFiles } from "../formats/files";
import { UNREADABLE } from "../formats/open";
import type { Corpus } from "../formats/readCorpus";
import { LineIndex } from "../formats/text";
import { counted } from "../formats/wording";

const MOST_SHOWN = 5;
const READ_OTHERWISE = ["encoding", "offset-convention", "extra-column", "no-entity-tags", "form-with-two-types"];

export function formatOption(): Option {
  return new Option("--format <name>", "the format of the input, if not the one detected").choices(formatNames);
}

/** Reads a command's PATH arguments. Bad lines are reported on standard error and do not stop the command. */
export function readInput(paths: readonly string[], options: Pick<ReadOptions, "format" | "plainText"> = {}): Corpus {
  const corpus = readConfiguredCorpus(paths, { format: options.format, plainText: options.plainText });
  warnAbout(corpus.problems);
  return corpus;
}

/** Mentions the problems that change what was read. `check` lists them all. */
export function warnAbout(problems: readonly Problem[]): void {
  const serious = problems.filter(
    ({ severity, skipped, code }) => severity === "error" || skipped || READ_OTHERWISE.includes(code),
  );
  for (const problem of locate(serious.slice(0, MOST_SHOWN)))
    console.error(formatProblem({ ...problem, severity: "warning" }));
  const lines = serious.filter((problem) => problem.skipped).length;
  const files = serious.filter((problem) => problem.code === UNREADABLE).length;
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

export function locate(problems: readonly Problem[]): LocatedProblem[] {
  const indexes = new Map<string, LineIndex>();
  return problems.map(({ path, range, severity, code, message }) => {
    const index = (): LineIndex => getOrCreate(indexes, path, () => new LineIndex(diskFiles.read(path)?.text ?? ""));
    const { line, character } = range.from === 0 ? { line: 0, character: 0 } : index().positionAt(range.from);
    return { file: path, line: line + 1, column: character + 1, severity, code, message };
  });
}

export function formatProblem({ file, line, column, severity, message }: LocatedProblem): string {
  return `${file}:${line}:${column}: ${severity}: ${message}`;
}
