import { basename } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver";
import { UserError } from "../base/errors";
import type { Editor } from "../editing/editor";
import type { Edits } from "../editing/step";
import type { TextEdit } from "../formats/annotatedFile";
import { lineEndOf, sortEdits } from "../formats/text";
import type { Host } from "./host";
import type { Buffers } from "./workspace/buffers";
import { hazardOf } from "./workspace/openBuffer";

/** The open documents, as a step edits them: through the editor, wherever that leaves the rest of a file as it is. */
export class OpenDocuments implements Editor {
  constructor(
    private readonly buffers: Buffers,
    private readonly host: Host,
    /** Whether the editor takes edits that name the version they were made for. */
    private readonly versioned: boolean,
    readonly didWrite: (paths: readonly string[]) => void,
  ) {}

  holds(path: string): boolean {
    return this.buffers.get(path) !== undefined && this.editorCanSave(path);
  }

  hasUnsavedChanges(path: string): boolean {
    return this.buffers.get(path)?.unsaved ?? false;
  }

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

  async edit(label: string, edits: Edits): Promise<void> {
    if (await this.host.applyEdit(label, this.workspaceEdit(edits))) return;
    const names = [...edits.keys()].map((path) => basename(path)).join(", ");
    throw new UserError(`The editor did not change ${names}, so nothing was changed.`, "Try again.");
  }

  save(path: string): Promise<boolean> {
    return this.host.save(this.buffers.uriOf(path));
  }

  confirm(message: string, action: string): Promise<boolean> {
    return this.host.confirm(message, action);
  }

  tell(message: string): void {
    this.host.tell("info", message);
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
