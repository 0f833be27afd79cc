/** For a character class: the scripts without spaces, other than Han. */
export const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Hiragana}\p{sc=Katakana}ー`;

const WITHOUT_SPACES = new RegExp(String.raw`[\p{sc=Han}${UNSPACED}\u3001-\u303F\uFF01-\uFF60]`, "u");

/** Whether a text has letters of a script that puts no spaces between its words. */
export function isUnspaced(text: string): boolean {
  return WITHOUT_SPACES.test(text);
}

/** What stands before a token when a sentence of tokens is written out: a space, unless the script has none. */
export function gapBefore(tokens: readonly string[], index: number): string {
  const [before, token] = [tokens[index - 1], tokens[index]!];
  if (before === undefined || isUnspaced(before.slice(-2)) || isUnspaced(token.slice(0, 2))) return "";
  // A corpus with one character a token spells out its numbers and Latin words too.
  const isByCharacter =
    before.length === 1 && token.length === 1 && tokens.slice(Math.max(0, index - 30), index + 30).some(isUnspaced);
  return isByCharacter ? "" : " ";
}

/** The same however a text is split into words, and however its accents are encoded. */
export function withoutSpaces(text: string): string {
  return text.normalize("NFC").replace(/\s/g, "");
}
