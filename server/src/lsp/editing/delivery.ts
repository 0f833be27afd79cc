import { basename } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { TextEdit } from "../../formats/annotatedFile";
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

  workspaceEdit(path: string, edits: readonly TextEdit[]): WorkspaceEdit {
    const text = this.buffers.placed(path);
    const placed = edits.map(({ range, newText }) => ({ range: text.range(range), newText }));
    if (!this.versioned) return { changes: { [text.uri]: placed } };
    const version = this.buffers.get(path)?.document.version ?? null;
    return { documentChanges: [{ textDocument: { uri: text.uri, version }, edits: placed }] };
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
    if (!(await this.host.applyEdit(label, this.workspaceEdit(path, edits)))) {
      throw new UserError(`The editor did not change ${basename(path)}.`, "Check that it is writable, and try again.");
    }
    if (save && wasSaved) await this.host.save(this.buffers.uriOf(path));
  }

  /** Atomically, and past the editor. */
  write(path: string, edits: readonly TextEdit[]): void {
    writeEdits(path, edits, this.buffers.read(path)?.text ?? "");
    this.onDidWrite(path);
  }
}
