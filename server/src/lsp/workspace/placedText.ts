import type { Location, Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { TextRange } from "../../corpus/document";

/** Translates between the offsets that readers count and an editor's lines and characters. Good until the next edit. */
export class PlacedText {
  constructor(private readonly document: TextDocument) {}

  get uri(): string {
    return this.document.uri;
  }

  get text(): string {
    return this.document.getText();
  }

  positionAt(offset: number): Position {
    return this.document.positionAt(offset);
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position);
  }

  range({ from, to }: TextRange): Range {
    return { start: this.positionAt(from), end: this.positionAt(to) };
  }

  offsets({ start, end }: Range): TextRange {
    return { from: this.offsetAt(start), to: this.offsetAt(end) };
  }

  location(range: TextRange): Location {
    return { uri: this.uri, range: this.range(range) };
  }

  /** Whole lines, without the last one's line end. */
  lines(first: number, last = first): TextRange {
    const from = this.offsetAt({ line: Math.max(0, first), character: 0 });
    return { from, to: this.offsetAt({ line: last, character: Number.MAX_SAFE_INTEGER }) };
  }

  slice({ from, to }: TextRange): string {
    return this.text.slice(from, to);
  }
}
