import { basename } from "node:path";
import { flatten, sentencesOf } from "../../corpus/document";
import type { Entity } from "../../corpus/span";
import type { AnnotatedFile } from "../annotatedFile";
import { writeBrat } from "../brat/write";
import { writeBsnlp } from "../bsnlp/write";
import { haveColumnsToKeep, retagColumns } from "../conll/retag";
import { writeColumns, type ColumnStyle } from "../conll/write";
import { jsonlLine, jsonlLinesWithText } from "../jsonl/write";
import { writeGliner, writeLabelStudio, writeSpacy } from "../jsonl/writeForTools";
import { Losses, type Output } from "./output";

export const targetNames = ["jsonl", "conll", "brat", "bsnlp", "gliner", "spacy", "label-studio"] as const;

export interface ConvertOptions extends Partial<ColumnStyle> {
  readonly to: (typeof targetNames)[number];
  /** Keeps only the outermost entities. */
  readonly flat?: boolean;
  /** Entities with a score are labels, also for a target that could keep them as suggestions. */
  readonly acceptScored?: boolean;
}

/** Nothing is written, so a caller can show the losses first. */
export function convert(read: readonly AnnotatedFile[], options: ConvertOptions): { output: Output; losses: Losses } {
  const losses = new Losses();
  const { to, scheme = "IOB2", layers = "pipes" } = options;
  const files = options.flat ? read.map(flattened) : read;
  const documents = files.flatMap((file) => file.documents);
  const keepsColumns = to === "conll" && haveColumnsToKeep(files);
  for (const file of keepsColumns ? [] : files) {
    for (const [what, count] of Object.entries(file.extras?.() ?? {})) losses.add(what, count);
  }
  const entitiesIn = (some: readonly AnnotatedFile[]): Entity[] =>
    some.flatMap((file) => sentencesOf(file.documents).flatMap((sentence) => sentence.entities));
  const entities = entitiesIn(files);
  losses.add("nested entities, as --flat asks", entitiesIn(read).length - entities.length);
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
        ? retagColumns(files, { scheme, layers }, losses)
        : writeColumns(documents, { scheme, layers }, losses),
    brat: () => writeBrat(documents, losses),
    bsnlp: () => writeBsnlp(documents, losses),
    gliner: () => writeGliner(documents),
    spacy: () => writeSpacy(documents, losses),
    "label-studio": () => writeLabelStudio(documents, options.acceptScored),
  };
  return { output: writers[to](), losses };
}

function flattened(file: AnnotatedFile): AnnotatedFile {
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
