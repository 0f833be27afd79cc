import { URI } from "vscode-uri";
import { projectFiles } from "../../config/projectFiles";
import { type FolderEntry, type SourceText } from "../../formats/files";
import { PiecedText } from "../../formats/piecedText";
import type { WorkingFiles } from "../../project/readings";
import { OpenBuffer } from "./openBuffer";
import { stampOnDisk } from "../../base/paths";
import { PlacedText } from "./placedText";

/** The disk as the user sees it: with the editor's unsaved changes laid over it. */
export class Buffers implements WorkingFiles {
  private readonly byPath = new Map<string, OpenBuffer>();

  open(path: string, uri: string, version: number, text: string): void {
    this.byPath.set(path, new OpenBuffer(path, uri, version, PiecedText.of(text)));
  }

  close(path: string): void {
    this.byPath.delete(path);
  }

  get(path: string): OpenBuffer | undefined {
    return this.byPath.get(path);
  }

  all(): OpenBuffer[] {
    return [...this.byPath.values()];
  }

  read(path: string): SourceText | undefined {
    return this.get(path)?.source ?? projectFiles.read(path);
  }

  /** Empty for a file that is missing. */
  textOf(path: string): string {
    return this.read(path)?.text ?? "";
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    return projectFiles.list(folder);
  }

  /** Changes whenever the answer of `read` or `list` may have. */
  stamp(path: string): string {
    return this.get(path)?.stamp ?? stampOnDisk(path);
  }

  /** As the editor spells it, if the file is open. */
  uriOf(path: string): string {
    return this.get(path)?.uri ?? URI.file(path).toString();
  }

  placed(path: string): PlacedText {
    const buffer = this.get(path);
    // An open document keeps its line starts up to date, which saves finding them at each keystroke.
    if (buffer && (buffer.unsaved || !buffer.hazard)) return new PlacedText(buffer.uri, buffer.shown);
    return new PlacedText(this.uriOf(path), PiecedText.of(this.textOf(path)));
  }
}
