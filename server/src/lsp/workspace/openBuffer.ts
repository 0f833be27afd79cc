import type { TextDocumentContentChangeEvent } from "vscode-languageserver";
import { encodingOf, projectFiles } from "../../config/projectFiles";
import { type SourceText } from "../../formats/files";
import { PiecedText } from "../../formats/piecedText";
import { stampOnDisk } from "../../base/paths";

/** Why saving from an editor would change more of a file than was edited. */
export type Hazard = "line ends" | "encoding";

/** What would go wrong if an editor opened the file with its usual settings and saved it. */
export function hazardOf({ text, encoding, bom, lossy }: SourceText): Hazard | undefined {
  const isDetected = encoding === "utf8" || bom;
  return lossy || !isDetected ? "encoding" : hasIrregularLineEnds(text) ? "line ends" : undefined;
}

let lastRevision = 0;

/**
 * A document open in the editor, beside its file on disk. The two can differ although the user has changed nothing:
 * VS Code evens out mixed line ends on loading, and may guess the encoding wrong. Offsets count the file as stored,
 * so until the user changes such a buffer, the disk is what is read.
 */
export class OpenBuffer {
  private disk: SourceText | undefined;
  private diskStamp: string | undefined;
  private diskHazard: Hazard | undefined;
  private revision = 0;
  private state: { readonly hazard: Hazard | undefined; readonly unsaved: boolean } = {
    hazard: undefined,
    unsaved: true,
  };
  /** A word of the file that the buffer lacked from the start, which shows that it was decoded as something else. */
  private garbledWord: string | undefined;

  constructor(
    readonly path: string,
    readonly uri: string,
    public version: number,
    public shown: PiecedText,
  ) {}

  update(changes: TextDocumentContentChangeEvent[], version: number): void {
    this.shown = changes.reduce(applyChange, this.shown);
    this.version = version;
    this.followDisk();
    this.compare();
  }

  get hazard(): Hazard | undefined {
    this.followDisk();
    return this.state.hazard;
  }

  /** Also true while the editor has yet to reload a file that changed under it. */
  get unsaved(): boolean {
    this.followDisk();
    return this.state.unsaved;
  }

  get source(): SourceText {
    if (!this.unsaved) return this.disk!;
    const { encoding = "utf8", bom = false } = this.disk ?? {};
    return { text: this.shown.toString(), pieced: this.shown, encoding, bom };
  }

  /** Changes whenever `source` does. */
  get stamp(): string {
    return this.unsaved ? `buffer ${this.revision}` : this.diskStamp!;
  }

  private followDisk(): void {
    const stamp = stampOnDisk(this.path) + (encodingOf(this.path) ?? "");
    if (stamp === this.diskStamp) return;
    const wasOnlyDisguised = this.state.hazard !== undefined && !this.state.unsaved;
    this.diskStamp = stamp;
    this.disk = readIfPossible(this.path);
    this.diskHazard = this.disk && hazardOf(this.disk);
    this.garbledWord = this.disk && garbledWordOf(this.disk.text, this.shown.toString());
    // Such a file is edited on disk, and the next edit need not wait for the editor to reload it.
    if (!wasOnlyDisguised || !this.diskHazard) this.compare();
  }

  private compare(): void {
    const shown = this.shown.toString();
    const hazard = this.hazardIn(shown);
    const blur = { "line ends": evenLineEnds, encoding: asciiOnly, none: (text: string) => text }[hazard ?? "none"];
    this.state = { hazard, unsaved: !this.disk || blur(shown) !== blur(this.disk.text) };
    this.revision = ++lastRevision;
  }

  private hazardIn(shown: string): Hazard | undefined {
    if (this.garbledWord !== undefined && !shown.includes(this.garbledWord)) return "encoding";
    if (!this.diskHazard) return undefined;
    if (this.diskHazard === "encoding" && /[\uFFFD\0]/.test(shown)) return "encoding";
    return hasIrregularLineEnds(this.disk!.text) && !hasIrregularLineEnds(shown) ? "line ends" : undefined;
  }
}

function applyChange(text: PiecedText, change: TextDocumentContentChangeEvent): PiecedText {
  if (!("range" in change)) return PiecedText.of(change.text);
  const [start, end] = [text.offsetAt(change.range.start), text.offsetAt(change.range.end)];
  return text.replace({ from: Math.min(start, end), to: Math.max(start, end) }, change.text);
}

function readIfPossible(path: string): SourceText | undefined {
  try {
    return projectFiles.read(path);
  } catch {
    return undefined; // The buffer stands alone, as that of a new file does.
  }
}

function garbledWordOf(stored: string, shown: string): string | undefined {
  const word = /[^\0-\x7F]+/.exec(stored)?.[0];
  return word !== undefined && !shown.includes(word) && asciiOnly(stored) === asciiOnly(shown) ? word : undefined;
}

function hasIrregularLineEnds(text: string): boolean {
  return text.includes("\r") && /\r(?!\n)|(?<!\r)\n/.test(text);
}

function evenLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** What every wrong decoding leaves intact. */
function asciiOnly(text: string): string {
  return evenLineEnds(text.replaceAll("\0", "")).replace(/[^\0-\x7F]+/g, "");
}
