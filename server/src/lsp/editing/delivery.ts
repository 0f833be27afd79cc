import { basename } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { TextEdit } from "../../formats/annotatedFile";
import { lineEndOf, sortEdits } from "../../formats/text";
import { writeEdits } from "../../formats/writeEdits";
import type { Host } from "../host";
import type { Buffers } from "../workspace/buffers";
import { hazardOf } from "../workspace/openBuffer";

/** Gets edits into a file by whichever way leaves the rest of it as it is. */
export class Delivery {
  constructor(
    private readonly buffers: Buffers,
    private readonly host: Host,
    /** Whether the editor takes edits that name the version they were made for. */
    private readonly versioned: boolean,
    private readonly onDidWrite: (path: string) => void,
  ) {}

  /** Whether the editor can save the file without changing more than was edited. If not, edits go to the disk. */
  editorCanSave(path: string): boolean {
    const buffer = this.buffers.get(path);
    if (buffer) return buffer.hazard === undefined;
    const source = this.buffers.read(path);
    return source === undefined || hazardOf(source) === undefined;
  }

  /** @throws UserError for a file that neither the editor nor the disk can take an edit to. */
  requireEditable(path: string): void {
    const buffer = this.buffers.get(path);
    if (!buffer?.hazard || !buffer.unsaved) return;
    const [cause, remedy] =
      buffer.hazard === "line ends"
        ? ["has mixed line ends, which saving would change on other lines too", "save it if you accept that"]
        : ["is open in the wrong encoding, so saving would garble it", "reopen it with its own encoding"];
    throw new UserError(
      `${basename(path)} ${cause}, and its unsaved changes keep Nestling from editing it on disk.`,
      `Revert the file, or ${remedy}.`,
    );
  }

  workspaceEdit(byPath: Iterable<readonly [string, readonly TextEdit[]]>): WorkspaceEdit {
    const documentChanges = [...byPath].map(([path, edits]) => {
      const text = this.buffers.placed(path);
      return {
        textDocument: { uri: text.uri, version: this.buffers.get(path)?.version ?? null },
        edits: beforeFinalLineEnd(text.text, edits).map(({ range, newText }) => ({
          range: text.range(range),
          newText,
        })),
      };
    });
    if (this.versioned) return { documentChanges };
    return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
  }

  /**
   * Call it in the same turn as the edits were planned. With `save`, for a file that the user is not working in, the
   * editor saves it afterwards unless it already had unsaved changes.
   */
  async apply(label: string, path: string, edits: readonly TextEdit[], { save }: { save: boolean }): Promise<void> {
    if (edits.length === 0) return;
    this.requireEditable(path);
    if (!this.editorCanSave(path)) return this.write(path, edits);
    const wasSaved = !this.buffers.get(path)?.unsaved;
    if (!(await this.host.applyEdit(label, this.workspaceEdit([[path, edits]])))) {
      throw new UserError(`The editor did not change ${basename(path)}.`, "Check that it is writable, and try again.");
    }
    if (save && wasSaved) await this.host.save(this.buffers.uriOf(path));
  }

  /** Atomically, and past the editor. */
  write(path: string, edits: readonly TextEdit[]): void {
    writeEdits(path, edits, this.buffers.textOf(path));
    this.onDidWrite(path);
  }
}

/**
 * The same change, with whole lines at the file's end added or removed before its final line end. Neovim keeps that line
 * end outside its buffer, and would leave a blank line after an edit that reaches past it.
 */
function beforeFinalLineEnd(text: string, edits: readonly TextEdit[]): TextEdit[] {
  const sorted = sortEdits(edits);
  const last = sorted.at(-1);
  const lineEnd = lineEndOf(text);
  if (last?.range.to !== text.length || !text.endsWith(lineEnd)) return sorted;
  const from = last.range.from - lineEnd.length;
  const newText = lineEnd + last.newText;
  const isClear = from >= (sorted.at(-2)?.range.to ?? 0);
  if (!isClear || !text.startsWith(lineEnd, from) || !newText.endsWith(lineEnd)) return sorted;
  return sorted.with(-1, {
    range: { from, to: text.length - lineEnd.length },
    newText: newText.slice(0, -lineEnd.length),
  });
}
