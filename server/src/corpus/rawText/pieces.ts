import type { TextRange } from "../document";
import { tokenise } from "../tokenise";

/** The smallest part that any corpus makes a token of: a run of letters or digits, or one other sign. */
export interface Piece extends TextRange {
  readonly text: string;
}

/** @param cutsNegation Whether "didn't" has "did" as a piece, as in the Penn Treebank. */
export function piecesOf(text: string, cutsNegation: boolean): Piece[] {
  return tokenise(text).flatMap(({ from, to }) => {
    const word = text.slice(from, to);
    const isNegation = cutsNegation && /.n$/i.test(word) && /^['’]t\b/i.test(text.slice(to, to + 3));
    const parts = isNegation ? [word.slice(0, -1), word.slice(-1)] : word.split(/(?<=\d)([.,])/);
    let next = from;
    return parts.map((part) => ({ text: part, from: next, to: (next += part.length) }));
  });
}

/** "Aa-a" for "Oslo-based", "A.A." for "U.S.", "9,9" for "1,000". */
export function shapeOf(pieces: readonly Piece[]): string {
  return pieces.map(({ text }) => classOf(text)).join("");
}

function classOf(piece: string): string {
  if (/^\p{N}/u.test(piece)) return "9";
  if (!/^\p{L}/u.test(piece)) return piece === "’" ? "'" : piece;
  if (/^\p{Lu}\p{M}*$/u.test(piece)) return "A";
  if (/^\p{Lu}/u.test(piece)) return "Aa";
  // Scripts without case.
  return /^\p{Ll}/u.test(piece) ? "a" : "x";
}
