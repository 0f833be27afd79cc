import type { TextRange } from "./document";
import { UNSPACED } from "./spacing";

const WORD_CHARACTER = String.raw`(?![\p{sc=Han}${UNSPACED}])[\p{L}\p{N}_]`;
const MARKS = String.raw`[\p{M}\p{Emoji_Modifier}]*`;

/**
 * Names often end at an apostrophe or a full stop ("Oslo's", "Ryanair.com"), which Unicode's word rules keep inside a
 * word. So a token is a run of word characters or one other symbol, and only unspaced scripts go to Intl.Segmenter.
 */
const TOKEN = new RegExp(
  [
    `([${UNSPACED}]{1,200})`,
    String.raw`\d+(?:[.,]\d+){1,9}(?![\p{L}\p{N}])`,
    String.raw`(?:${WORD_CHARACTER}${MARKS}(?:[\u00AD\u2060\u200C\u200D](?=\p{L}))?){1,1000}`,
    String.raw`\p{Regional_Indicator}{2}`,
    String.raw`[^\s\p{Cf}\p{Cc}]${MARKS}(?:\u200D\p{Extended_Pictographic}${MARKS}){0,9}`,
  ].join("|"),
  "gu",
);

let words: Intl.Segmenter | undefined;

/** The tokens of `text` from an offset on. White space and invisible characters between words belong to none. */
export function tokenise(text: string, from = 0): TextRange[] {
  const tokens: TextRange[] = [];
  TOKEN.lastIndex = from;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    if (match[1] === undefined) {
      tokens.push({ from: match.index, to: TOKEN.lastIndex });
      continue;
    }
    words ??= new Intl.Segmenter("en", { granularity: "word" });
    for (const { index, segment } of words.segment(match[1])) {
      tokens.push({ from: match.index + index, to: match.index + index + segment.length });
    }
  }
  return tokens;
}

/** A token of prose as models and lexicons see it: composed, and without soft hyphens or word joiners. */
export function tokenText(text: string, { from, to }: TextRange): string {
  const token = text.slice(from, to);
  return /[\u0300-\uFFFF\u00AD]/.test(token) ? token.replace(/[\u00AD\u2060]/g, "").normalize() || token : token;
}
