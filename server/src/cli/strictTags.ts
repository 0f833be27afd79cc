import { findRoot, loadConfig, readOptionsOf } from "../config/config";
import type { Document } from "../corpus/document";
import type { SchemeName } from "../corpus/schemes";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { readCorpus } from "../formats/readCorpus";

/** A column file without the entities whose tags break the scheme, as SeqScore's `discard` and seqeval's strict mode. */
export function readStrictly({ textPath }: AnnotatedFile, scheme: SchemeName): Document[] {
  const root = findRoot(textPath);
  const configured = root === undefined ? undefined : readOptionsOf(root, loadConfig(root)).columns?.(textPath);
  const file = readCorpus([textPath], { columns: () => ({ ...configured, scheme }) }).files[0]!;
  const broken = new Set(
    file.problems.filter(({ code }) => code === "illegal-transition").map(({ range }) => range.to),
  );
  return file.documents.map((document, documentIndex) => ({
    ...document,
    sentences: document.sentences.map((sentence, sentenceIndex) => ({
      ...sentence,
      entities: sentence.entities.filter(
        (entity) => !file.annotationRanges({ documentIndex, sentenceIndex }, entity).some(({ to }) => broken.has(to)),
      ),
    })),
  }));
}
