import { firstIndexWhere, sharedEnds } from "../base/collections";
import type { TextRange } from "../corpus/document";
import { LineIndex, linesOf, type Line, type Position } from "./text";

const PIECE_LENGTH = 16_384;

/** Whole lines: every piece but the last ends with a line feed. */
class Piece {
  private index: LineIndex | undefined;

  constructor(readonly text: string) {}

  get lines(): LineIndex {
    return (this.index ??= new LineIndex(this.text));
  }
}

/** A text that never changes, held in pieces, so that its next version copies one piece and shares the rest. */
export class PiecedText {
  /** Where each piece starts, and at last the length. */
  private readonly starts: readonly number[];
  private knownFirstLines: readonly number[] | undefined;

  private constructor(
    private readonly pieces: readonly Piece[],
    private readonly pieceLength: number,
    private whole?: string,
  ) {
    this.starts = runningTotals(pieces.map(({ text }) => text.length));
  }

  static of(text: string, pieceLength = PIECE_LENGTH): PiecedText {
    return new PiecedText(cut(text, pieceLength), pieceLength, text);
  }

  get length(): number {
    return this.starts.at(-1)!;
  }

  /** V8 joins strings only when their characters are read, so this costs nothing until then. */
  toString(): string {
    return (this.whole ??= this.slice(0, this.length));
  }

  slice(from: number, to: number): string {
    let text = "";
    for (let index = this.pieceAt(from); index < this.pieces.length && this.starts[index]! < to; index++) {
      const start = this.starts[index]!;
      text += this.pieces[index]!.text.slice(Math.max(0, from - start), to - start);
    }
    return text;
  }

  /** The pieces' texts with their offsets, from the one that holds `from`. */
  *piecesFrom(from: number): Generator<{ text: string; offset: number }> {
    for (let index = this.pieceAt(from); index < this.pieces.length; index++) {
      yield { text: this.pieces[index]!.text, offset: this.starts[index]! };
    }
  }

  *linesFrom(start: number): Generator<Pick<Line, "text" | "next">> {
    for (const { text, offset } of this.piecesFrom(start)) {
      for (const line of linesOf(text, Math.max(0, start - offset)))
        yield { text: line.text, next: offset + line.next };
    }
  }

  replace({ from, to }: TextRange, newText: string): PiecedText {
    const [first, after] = [this.pieceAt(from), this.pieceAt(to) + 1];
    const edited = this.slice(this.starts[first]!, from) + newText + this.slice(to, this.starts[after]!);
    const pieces = this.pieces.slice(0, first).concat(cut(edited, this.pieceLength), this.pieces.slice(after));
    return new PiecedText(pieces, this.pieceLength);
  }

  positionAt(offset: number): Position {
    const index = this.pieceAt(offset);
    const { line, character } = this.pieces[index]!.lines.positionAt(offset - this.starts[index]!);
    return { line: this.firstLines[index]! + line, character };
  }

  offsetAt({ line, character }: Position): number {
    const index = indexAt(this.firstLines, line);
    return (
      this.starts[index]! + this.pieces[index]!.lines.offsetAt({ line: line - this.firstLines[index]!, character })
    );
  }

  /** How many characters the two have in common at the start, and then how many of the rest at the end. */
  sharedWith(other: PiecedText): { prefix: number; suffix: number } {
    const { head, tail } = sharedEnds(this.pieces, other.pieces, (a, b) => a.text === b.text);
    const shorter = Math.min(this.length, other.length);
    const prefix = extend(this.starts[head]!, shorter, (from, to) => this.slice(from, to) === other.slice(from, to));
    const fromEnd = (text: PiecedText, from: number, to: number): string =>
      text.slice(text.length - to, text.length - from);
    const known = Math.min(this.length - this.starts.at(-1 - tail)!, shorter - prefix);
    const suffix = extend(known, shorter - prefix, (from, to) => fromEnd(this, from, to) === fromEnd(other, from, to));
    return { prefix, suffix };
  }

  private get firstLines(): readonly number[] {
    return (this.knownFirstLines ??= runningTotals(this.pieces.map(({ lines }) => lines.lineEndCount)));
  }

  private pieceAt(offset: number): number {
    return indexAt(this.starts, offset);
  }
}

function cut(text: string, pieceLength: number): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  do {
    // A remainder stays with the piece before it, or typing would shed a tiny piece at each line.
    const to = (text.length - from > 2 * pieceLength && text.indexOf("\n", from + pieceLength) + 1) || text.length;
    pieces.push(new Piece(text.slice(from, to)));
    from = to;
  } while (from < text.length);
  return pieces;
}

function runningTotals(counts: readonly number[]): number[] {
  let total = 0;
  return [0, ...counts.map((count) => (total += count))];
}

/** The piece that holds a place, given where each starts and the last ends. The first and last take what lies outside. */
function indexAt(totals: readonly number[], place: number): number {
  return firstIndexWhere(totals.length - 2, (index) => totals[index + 1]! > place);
}

/** Compares in shrinking steps, since the engine compares two slices far faster than a loop does their characters. */
function extend(done: number, limit: number, isSame: (from: number, to: number) => boolean): number {
  for (const step of [65_536, 256, 1]) while (done + step <= limit && isSame(done, done + step)) done += step;
  return done;
}
