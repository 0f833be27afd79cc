import { noEditor } from "../editing/editor";
import { Writer } from "../editing/writer";
import type { LabelledFile, LabelOptions } from "../project/read";
import { Review } from "../review/review";
import { corpusOf, workspaceFor } from "../review/start";
import { Suggester } from "../review/suggester";
import { readInput } from "./input";
import { modelAfterReading, type ModelOptions } from "./model";

export interface ReviewOptions extends ModelOptions, LabelOptions {
  readonly author?: string;
  readonly seed?: string;
}

/** The core on a command's files, once what a dead process left half done has been rolled back. */
export async function startReview(
  paths: readonly string[],
  options: ReviewOptions,
): Promise<{ files: readonly LabelledFile[]; review: Review; writer: Writer }> {
  const workspace = workspaceFor(paths);
  const writer = new Writer(workspace, noEditor(console.error), () => options.author);
  for (const path of paths) await writer.recover(workspace.projectAt(path));
  const input = readInput(paths, options, workspace);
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
