import type { Location, Position, Range } from "vscode-languageserver";
import type { TextRange } from "../../corpus/document";
import type { PiecedText } from "../../formats/piecedText";

/** Translates between the offsets that readers count and an editor's lines and characters. */
export class PlacedText {
  constructor(
    readonly uri: string,
    private readonly content: PiecedText,
  ) {}

  get text(): string {
    return this.content.toString();
  }

  positionAt(offset: number): Position {
    return this.content.positionAt(offset);
  }

  offsetAt(position: Position): number {
    return this.content.offsetAt(position);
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
    return this.content.slice(from, to);
  }
}
