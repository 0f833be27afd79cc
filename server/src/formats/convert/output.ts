import { rangesInProse, type Document, type Sentence, type TextRange } from "../../corpus/document";
import { gapBefore } from "../../corpus/spacing";

/** What a conversion writes: one text, or files by their path within a folder. */
export type Output = string | ReadonlyMap<string, string>;

/** Counts of what the target could not hold, by a description in the plural. */
export class Losses {
  readonly counts = new Map<string, number>();

  add(what: string, count = 1): void {
    if (count > 0) this.counts.set(what, (this.counts.get(what) ?? 0) + count);
  }
}

/** A type for formats in which spaces and pipes separate things. */
export function writableType(type: string, losses: Losses): string {
  const safe = type.replace(/[\s|\p{C}]/gu, "_");
  if (safe !== type) losses.add('types respelled with "_" for a space or pipe');
  return safe;
}

/** A document as running text. One that has only tokens gets the spaces of its script and a line for each sentence. */
export function asProse({ prose, sentences, origin }: Document): { text: string; sentences: readonly Sentence[] } {
  if (prose !== undefined) {
    // A BSNLP header is no part of the text.
    const start = origin ? (sentences[0] ? rangesInProse(sentences[0])[0]!.from : prose.length) : 0;
    const moved = ({ from, to }: TextRange): TextRange => ({ from: from - start, to: to - start });
    return {
      text: prose.slice(start),
      sentences: sentences.map((sentence) => withRanges(sentence, rangesInProse(sentence).map(moved))),
    };
  }
  let text = "";
  const placed = sentences.map((sentence) => {
    const ranges = sentence.tokens.map((token, index) => {
      text += gapBefore(sentence.tokens, index) + token;
      return { from: text.length - token.length, to: text.length };
    });
    text += "\n";
    return withRanges(sentence, ranges);
  });
  return { text, sentences: placed };
}

function withRanges({ tokens, entities, discontinuous }: Sentence, tokenRanges: readonly TextRange[]): Sentence {
  return { tokens, entities, discontinuous, tokenRanges };
}

/** Makes ids into names that stay inside their folder and differ on every file system. */
export function fileNamer(): (id: string, folder?: string) => string {
  const uses = new Map<string, number>();
  return (id, folder = "") => {
    const safe = safeName(id);
    let name = safe;
    const keyOf = (candidate: string): string => `${folder}/${candidate}`.normalize().toLowerCase();
    while (uses.has(keyOf(name)))
      name = `${safe}-${uses.set(keyOf(safe), uses.get(keyOf(safe))! + 1).get(keyOf(safe))}`;
    uses.set(keyOf(name), 1);
    return name;
  };
}

export function safeName(id: string): string {
  const name = [...id.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")].slice(-60).join("");
  return /^(?:$|\.|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i.test(name) ? `_${name}` : name;
}
