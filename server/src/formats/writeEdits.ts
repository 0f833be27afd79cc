import { UserError } from "../base/errors";
import { writeWhole } from "../base/writing";
import type { TextEdit } from "./annotatedFile";
import { encode, titleOf } from "./encoding";
import { diskFiles, type FileSource } from "./files";
import { applyEdits } from "./text";

/** Edits a file on disk, all or nothing. `plannedOn` is the text that the edits' ranges refer to: none for a new file. */
export function writeEdits(path: string, edits: readonly TextEdit[], plannedOn: string, files = diskFiles): void {
  writeWhole(path, editedBytes(path, edits, plannedOn, files));
}

/** The file's own encoding and BOM, and every byte outside the edits as it was. */
function editedBytes(path: string, edits: readonly TextEdit[], plannedOn: string, files: FileSource): Buffer {
  const source = files.read(path) ?? { text: "", encoding: "utf8", bom: false };
  if (source.text !== plannedOn) {
    throw new UserError(`${path} has changed on disk since it was read, so it was not edited.`, "Try again.");
  }
  const encoding = titleOf(source.encoding);
  if (source.lossy) {
    throw new UserError(`${path} has bytes that are not ${encoding}, which an edit would lose.`, "Mend them first.");
  }
  const bytes = encode({ ...source, text: applyEdits(source.text, edits) });
  if (!bytes) throw new UserError(`${path} is ${encoding}, which cannot hold the new text.`, "Save it as UTF-8 first.");
  return bytes;
}
