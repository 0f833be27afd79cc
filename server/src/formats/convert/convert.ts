import { basename } from "node:path";
import { sentencesOf, type Sentence } from "../../corpus/document";
import { flatLayer, outermost } from "../../corpus/nesting";
import type { Entity } from "../../corpus/span";
import type { AnnotatedFile } from "../annotatedFile";
import { writeBrat } from "../brat/write";
import { writeBsnlp } from "../bsnlp/write";
import type { ColumnFile } from "../conll/read";
import { haveColumnsToKeep, retagColumns } from "../conll/retag";
import { writeColumns, type ColumnStyle } from "../conll/write";
import { jsonlLine, jsonlLinesWithText } from "../jsonl/write";
import { writeGliner, writeLabelStudio, writeSpacy } from "../jsonl/writeForTools";
import { Losses, type Output } from "./output";

export const targetNames = ["jsonl", "conll", "brat", "bsnlp", "gliner", "spacy", "label-studio"] as const;

export interface ConvertOptions extends Partial<ColumnStyle> {
  readonly to: (typeof targetNames)[number];
  /** Keeps only the outermost entities, and of two that share a token the first. */
  readonly flat?: boolean;
  /** Entities with a score are labels, also for a target that could keep them as suggestions. */
  readonly acceptScored?: boolean;
}

/** Nothing is written, so a caller can show the losses first. */
export function convert(read: readonly AnnotatedFile[], options: ConvertOptions): { output: Output; losses: Losses } {
  const losses = new Losses();
  const { to, scheme = "IOB2", layers = "pipes" } = options;
  const keepsColumns = to === "conll" && haveColumnsToKeep(read);
  for (const file of keepsColumns ? [] : read) {
    for (const [what, count] of Object.entries(file.extras?.(to === "label-studio") ?? {})) losses.add(what, count);
  }
  const files = options.flat ? read.map((file) => flattened(file, losses)) : read;
  const documents = files.flatMap((file) => file.documents);
  const entities = sentencesOf(documents).flatMap((sentence) => sentence.entities);
  if (to !== "brat")
    losses.add("discontinuous entities", sentencesOf(documents).flatMap((sentence) => sentence.discontinuous).length);
  if (to !== "jsonl" && (to !== "label-studio" || options.acceptScored))
    losses.add("scores", entities.filter((entity) => "score" in entity).length);
  if (to === "jsonl" || to === "conll" || to === "gliner") {
    losses.add("documents without a token", documents.filter((document) => document.sentences.length === 0).length);
  }
  if ((to === "conll" && !keepsColumns) || to === "gliner" || to === "spacy") {
    losses.add(
      "document ids",
      files.flatMap((file) => file.documents.filter(({ id }) => !isGenerated(id, file))).length,
    );
  }

  const writers: Record<typeof to, () => Output> = {
    jsonl: () =>
      files
        .flatMap(jsonLines)
        .map((line) => `${line}\n`)
        .join(""),
    conll: () =>
      keepsColumns
        ? retagColumns(files as readonly ColumnFile[], { scheme, layers }, losses)
        : writeColumns(documents, { scheme, layers }, losses),
    brat: () => writeBrat(documents, losses),
    bsnlp: () => writeBsnlp(documents, losses),
    gliner: () => writeGliner(documents),
    spacy: () => writeSpacy(documents, losses),
    "label-studio": () => writeLabelStudio(files, options.acceptScored),
  };
  return { output: writers[to](), losses };
}

function flattened(file: AnnotatedFile, losses: Losses): AnnotatedFile {
  const rank = (entity: Entity & { score?: number }): number => entity.score ?? 2;
  const flatten = (sentence: Sentence): Sentence => {
    const outer = outermost(sentence.entities);
    // Of two types on one span, a label goes before a suggestion.
    const entities = flatLayer(outer.sort((a, b) => a.start - b.start || rank(b) - rank(a)));
    losses.add("nested entities, as --flat asks", sentence.entities.length - outer.length);
    losses.add("entities that share a token with another, as --flat asks", outer.length - entities.length);
    return { ...sentence, entities };
  };
  const documents = file.documents.map((document) => ({ ...document, sentences: document.sentences.map(flatten) }));
  return { ...file, documents };
}

/** JSON that has its texts keeps them. */
function jsonLines({ format, documents }: AnnotatedFile): string[] {
  return documents.flatMap((document) =>
    format === "jsonl" && document.sentences.length > 0
      ? jsonlLinesWithText(document)
      : document.sentences.map((sentence) => jsonlLine(document, sentence)),
  );
}

/** A reader's own id for a document that the file does not name. */
function isGenerated(id: string, { textPath }: AnnotatedFile): boolean {
  return id.replace(/[#~]\d+$/, "").endsWith(basename(textPath));
}
