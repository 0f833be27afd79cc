import type { Document } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import { distinctEntities } from "../../corpus/span";
import { labelsOf } from "./block";
import type { ColumnFile } from "./read";
import type { ColumnSentence } from "./sentence";

/** A column file without the entities whose tags break the scheme, as SeqScore's `discard` and seqeval's strict mode. */
export function readStrictly({ documents, conventions }: ColumnFile, scheme: SchemeName): Document[] {
  const spelling = { ...conventions.spelling, scheme };
  return documents.map((document) => ({
    ...document,
    sentences: (document.sentences as ColumnSentence[]).map((sentence) => {
      const { entities, faults } = conventions.layout.notation.decode(labelsOf(sentence.decoded.rows), spelling);
      const broken = new Set(faults.map(({ entity }) => entity));
      return { ...sentence, entities: distinctEntities(entities.filter((entity) => !broken.has(entity))) };
    }),
  }));
}
