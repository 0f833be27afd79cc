import type { FormatName } from "./annotatedFile";
import { isTable } from "./bareText";
import { detectLayout } from "./conll/layout";
import { isDocumentStart } from "./conll/markers";
import type { FileSource, SourceText } from "./files";
import { isRecord } from "./jsonl/dialects";
import { startsLikeJson, valueIfAny } from "./jsonl/entries";
import { jsonContentOf } from "./jsonl/read";
import { PiecedText } from "./piecedText";
import { recognise } from "./recognise";
import { unreadLabelsIn } from "./unknownFormat";

export type StreamKind = "prose" | "records";

/** By its first lines: whether a file is bare prose, or has a text in JSON on each line. Undefined if it may be more. */
export function streamKindOf(
  path: string,
  head: SourceText,
  files: FileSource,
  format?: FormatName,
): StreamKind | undefined {
  const { text } = head;
  if (format === "text") return "prose";
  const [firstLine] = text.trimStart().split(/[\r\n]/, 1) as [string];
  if (startsLikeJson(text))
    return isRecord(valueIfAny(firstLine)) && jsonContentOf(text) === "text" ? "records" : undefined;
  const withHead: FileSource = {
    read: (other) => (other === path ? head : files.read(other)),
    list: (folder) => files.list(folder),
  };
  // A few lines may be too few to recognise a column file by.
  const mayBeColumns =
    isDocumentStart(firstLine) || text.startsWith("#") || detectLayout(PiecedText.of(text)).labelColumns.length > 0;
  const isProse = !format && recognise(path, withHead, { plainText: true })?.format === "text";
  return isProse && !mayBeColumns && !isTable(path, text) && !unreadLabelsIn(text) ? "prose" : undefined;
}
