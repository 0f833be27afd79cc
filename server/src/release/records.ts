/** The lines of a release. docs/release.md describes them. */
import { spanText } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { compareEntities, sameSpan, widthOf, type Entity } from "../corpus/span";
import { provenanceOf, type Provenance } from "../project/labels";
import type { LabelledFile } from "../project/read";
import type { Suggester } from "../review/suggester";

export interface ReleasedEntity extends Entity {
  readonly text?: string;
  readonly provenance: Provenance | "predicted";
  /** All that lies inside it is labelled. */
  readonly complete: boolean;
  /** Only in a release with predictions, and null for a label. */
  readonly score?: number | null;
}

export interface ReleasedSentence {
  readonly doc_id: string;
  /** Either its words, or their checksum. */
  readonly tokens?: readonly string[];
  readonly checksum?: string;
  readonly entities: readonly ReleasedEntity[];
}

/** @param suggester Adds the suggestions that still stand, in the training split. No model's guess belongs in dev or test. */
export function recordsOf({ documents, labels, split }: LabelledFile, suggester?: Suggester): ReleasedSentence[] {
  return documents.flatMap((document, documentIndex) =>
    document.sentences.map((sentence, sentenceIndex) => {
      const decided = labels.at({ documentIndex, sentenceIndex });
      const released = (
        entity: Entity,
        provenance: ReleasedEntity["provenance"],
        score: number | null,
      ): ReleasedEntity => ({
        start: entity.start,
        end: entity.end,
        type: entity.type,
        text: spanText(document, sentence, entity),
        provenance,
        complete: widthOf(entity) === 1 || decided.complete.some((span) => sameSpan(span, entity)),
        ...(suggester && { score }),
      });
      const suggested = split === "train" ? (suggester?.suggest(decided) ?? []) : [];
      const entities = [
        ...decided.entities.map((label) => released(label, provenanceOf(label, decided), null)),
        ...suggested.map((each) => released(each, "predicted", Math.round(1000 * each.score) / 1000)),
      ];
      return { doc_id: document.id, tokens: sentence.tokens, entities: entities.sort(compareEntities) };
    }),
  );
}

export function withoutText({ doc_id, tokens = [], entities }: ReleasedSentence): ReleasedSentence {
  return {
    doc_id,
    checksum: fingerprintOf({ tokens }),
    entities: entities.map((entity) => ({ ...entity, text: undefined })),
  };
}

/** JSON allows these three characters raw, but Python's splitlines takes them for line ends. */
export function asLines(records: readonly ReleasedSentence[]): string {
  const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  return lines.replace(
    /[\x85\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
