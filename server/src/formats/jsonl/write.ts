import { spanText, type Document, type Sentence } from "../../corpus/document";
import type { Entity } from "../../corpus/span";

/** One sentence as a line of JSONL, without the line end. */
export function jsonlLine(
  document: Document,
  sentence: Sentence,
  entities: readonly (Entity & { readonly score?: number })[] = sentence.entities,
): string {
  const record = {
    doc_id: document.id,
    tokens: sentence.tokens,
    entities: entities.map((entity) => {
      const { start, end, type, score } = entity;
      return { start, end, type, text: spanText(document, sentence, entity), score };
    }),
  };
  // JSON allows these raw, but Python's splitlines takes them for line ends.
  return JSON.stringify(record).replace(
    /[\x85\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
