import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import type { Span } from "../../corpus/span";
import type { WorkingFiles } from "../../project/readings";
import { readLabels } from "../../project/read";
import { Workspace } from "../../project/workspace";
import { rangeOf } from "../../formats/prose";
import { LineIndex } from "../../formats/text";
import type { SentencePlace } from "../../protocol/report";
import type { FilePlace } from "../../protocol/runsPanel";
import { best } from "../../report/collections";
import { placesOf } from "../../project/places";

/** Where a span of a report stands now. The file may have been edited since, so its sentence is found by its words. */
export function locate(
  { path, documentId, sentenceIndex, tokens, ...span }: SentencePlace & Span,
  files: WorkingFiles,
): FilePlace {
  const file = readLabels([path], {}, new Workspace({ files })).files[0]!;
  const copies = placesOf(file).filter(({ sentence }) => isDeepStrictEqual(sentence.tokens, tokens));
  if (copies.length === 0) {
    throw new UserError(`This sentence is no longer in ${path}.`, "Evaluate that file to see its present errors.");
  }
  // Read with other files, a document's id may have gained a prefix.
  const { sentence } = best(
    copies,
    ({ document, at }) => 2 * Number(documentId.endsWith(document.id)) + Number(at.sentenceIndex === sentenceIndex),
  );
  const { from, to } = rangeOf(sentence, span);
  const lines = new LineIndex(files.read(file.textPath)!.text);
  return { path: file.textPath, start: lines.positionAt(from), end: lines.positionAt(to) };
}
