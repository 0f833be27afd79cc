import { basename } from "node:path";
import { noEditor } from "../editing/editor";
import { Writer } from "../editing/writer";
import { counted } from "../formats/wording";
import type { LabelledFile, LabelOptions } from "../project/read";
import { splitNamedIn } from "../project/splits";
import { Review } from "../review/review";
import { corpusOf, workspaceFor } from "../review/start";
import { Suggester } from "../review/suggester";
import { readInput } from "./input";
import { modelAfterReading, type ModelOptions } from "./model";

export interface StartOptions extends ModelOptions, LabelOptions {
  readonly author?: string;
  readonly seed?: string;
}

/** The core on a command's files, once what a dead process left half done has been rolled back. */
export async function startReview(
  paths: readonly string[],
  options: StartOptions,
): Promise<{ files: readonly LabelledFile[]; review: Review; writer: Writer }> {
  const workspace = workspaceFor(paths);
  const writer = new Writer(workspace, noEditor(console.error), () => options.author);
  for (const path of paths) await writer.recover(workspace.projectAt(path));
  const input = readInput(paths, options, workspace);
  warnOfMisleadingNames(input.files);
  const corpus = await corpusOf(input);
  const model = await modelAfterReading(
    corpus.sentences.filter(({ entities }) => entities.length > 0),
    options,
  );
  const suggester = await new Suggester(corpus, { model }).ready();
  const named = new Set(input.files.map(({ textPath }) => textPath));
  const review = new Review(suggester, { author: writer.authorIn(corpus.project), paths: named, seed: options.seed });
  return { files: input.files, review, writer };
}

/** A name says dev or test only beside one that says train. Answers in bulk must not reach such a file unannounced. */
function warnOfMisleadingNames(files: readonly LabelledFile[]): void {
  const isMisleading = ({ textPath, split, project }: LabelledFile): boolean =>
    split === "train" &&
    (splitNamedIn(basename(textPath)) ?? "train") !== "train" &&
    !project.configuredCorpusOf(textPath);
  const [first, ...others] = files.filter(isMisleading);
  if (!first) return;
  const subject = `${basename(first.textPath)} ${others.length > 0 ? `and ${counted(others.length, "other file")} count` : "counts"}`;
  console.error(`${subject} as training data. If that is wrong, list the splits under "corpora" in nestling.json.`);
}
