import { rangesInProse, spanText, type Document, type Sentence } from "../../corpus/document";
import type { Entity, Span } from "../../corpus/span";
import { OffsetMap } from "../brat/offsets";

type Entities = readonly (Entity & { readonly score?: number })[];

/** A document, or a part of one that is written as it arrives. */
export interface Stretch extends Document {
  /** The number of characters before its `prose`. */
  readonly offset?: number;
}

/** One sentence as a line of JSONL, without the line end. */
export function jsonlLine(document: Document, sentence: Sentence, entities: Entities = sentence.entities): string {
  const described = entities.map((entity) => describe(document, sentence, entity));
  return toJson({ doc_id: document.id, tokens: sentence.tokens, entities: described });
}

/** The lines of a document. If it has a text, each holds its own part, so that together they give the whole again. */
export function jsonlLinesWithText(document: Stretch): string[] {
  const { id, prose, sentences, offset = 0 } = document;
  // BSNLP's predictions are submitted without their texts.
  if (prose === undefined || document.origin) return sentences.map((sentence) => jsonlLine(document, sentence));
  if (sentences.length === 0) return [toJson({ doc_id: id, tokens: [], entities: [], text: prose, offset })];
  const starts = sentences.map((sentence, index) => (index > 0 ? rangesInProse(sentence)[0]!.from : 0));
  return sentences.map((sentence, index) => {
    const range = { from: starts[index]!, to: starts[index + 1] ?? prose.length };
    return toJson({
      doc_id: id,
      tokens: sentence.tokens,
      entities: sentence.entities.map((entity) => ({
        ...describe(document, sentence, entity),
        ...characterOffsets(document, sentence, entity),
      })),
      text: prose.slice(range.from, range.to),
      offset: offset + offsetsOf(document).stated(range).start,
    });
  });
}

function describe(document: Document, sentence: Sentence, entity: Entities[number]): object {
  const { start, end, type, score } = entity;
  return { start, end, type, text: spanText(document, sentence, entity), score };
}

/** In code points from the start of the document's text, as Python and brat count. */
export function characterOffsets(
  document: Stretch,
  sentence: Sentence,
  span: Span,
): { start_char: number; end_char: number } {
  const ranges = rangesInProse(sentence);
  const { start, end } = offsetsOf(document).stated({ from: ranges[span.start]!.from, to: ranges[span.end - 1]!.to });
  return { start_char: start + (document.offset ?? 0), end_char: end + (document.offset ?? 0) };
}

const offsetMaps = new WeakMap<Document, OffsetMap>();

function offsetsOf(document: Document): OffsetMap {
  if (!offsetMaps.has(document)) offsetMaps.set(document, new OffsetMap({ text: document.prose!, bom: false }));
  return offsetMaps.get(document)!;
}

/** On one line, with `gap` after each colon and comma. */
export function toJson(value: unknown, gap = ""): string {
  const json = gap
    ? JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma: string) => comma && comma + gap)
    : JSON.stringify(value);
  // JSON allows these raw, but Python's splitlines takes them for line ends.
  return json.replace(/[\x85\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
