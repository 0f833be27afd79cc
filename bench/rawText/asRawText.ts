/** Tokenised documents as the text that they might have come from, with the places of their entities. */
import type { Document } from "../../server/src/corpus/document";
import { outermost } from "../../server/src/corpus/nesting";

export const LAYOUTS = ["a sentence a line", "paragraphs", "wrapped at 72"] as const;

export interface RawText {
  readonly text: string;
  /** Outermost, as `start end type`. The text is ASCII, so any way of counting gives these offsets. */
  readonly entities: readonly string[];
}

const CLOSES = /^(?:[.,;:!?%)\]]+|'s|'S|'re|'ve|'ll|'d|'m|n't|')$/;
const OPENS = /^[([$]$/;

export function asRawText({ sentences }: Document, layout: (typeof LAYOUTS)[number]): RawText {
  let text = "";
  const entities = sentences.flatMap(({ tokens, entities: labels }, index) => {
    // Running text has a line end after a heading or a table's row, and a space after a sentence.
    if (index > 0) text += layout !== "a sentence a line" && /[.!?]["')]?$/.test(text) ? " " : "\n";
    let isQuoting = false;
    const starts = tokens.map((token, at) => {
      const before = tokens[at - 1];
      const isJoined =
        !before ||
        OPENS.test(before) ||
        CLOSES.test(token) ||
        (isQuoting && [before, token].includes('"')) ||
        (token === '"' && at === tokens.length - 1);
      if (token === '"') isQuoting = !isQuoting;
      text += isJoined ? token : ` ${token}`;
      return text.length - token.length;
    });
    return outermost(labels).map(
      ({ start, end, type }) => `${starts[start]} ${starts[end - 1]! + tokens[end - 1]!.length} ${type}`,
    );
  });
  return { text: layout === "wrapped at 72" ? text.replace(/(?=.{73})(.{1,72}) /g, "$1\n") : text, entities };
}
