import { basename } from "node:path";
import { flatten, sentencesOf, type Document } from "../../corpus/document";
import type { AnnotatedFile } from "../annotatedFile";
import { writeBrat } from "../brat/write";
import { writeBsnlp } from "../bsnlp/write";
import { writeColumns, type ColumnStyle } from "../conll/write";
import { jsonlLine } from "../jsonl/write";
import { Losses, type Output } from "./output";

export const targetNames = ["jsonl", "conll", "brat", "bsnlp"] as const;

export interface ConvertOptions extends Partial<ColumnStyle> {
  readonly to: (typeof targetNames)[number];
  /** Keeps only the outermost entities. */
  readonly flat?: boolean;
}

/** Nothing is written, so a caller can show the losses first. */
export function convert(files: readonly AnnotatedFile[], options: ConvertOptions): { output: Output; losses: Losses } {
  const losses = new Losses();
  for (const file of files) {
    for (const [what, count] of Object.entries(file.extras?.() ?? {})) losses.add(what, count);
  }
  const read = files.flatMap((file) => file.documents);
  const documents = options.flat
    ? read.map((document) => ({ ...document, sentences: document.sentences.map(flatten) }))
    : read;
  const sentences = sentencesOf(documents);
  const entities = sentences.flatMap((sentence) => sentence.entities);
  const { to, scheme = "IOB2", layers = "pipes" } = options;

  losses.add(
    "nested entities, as --flat asks",
    sentencesOf(read).flatMap((sentence) => sentence.entities).length - entities.length,
  );
  if (to !== "brat")
    losses.add("discontinuous entities", sentences.flatMap((sentence) => sentence.discontinuous).length);
  if (to !== "jsonl") losses.add("scores", entities.filter((entity) => "score" in entity).length);
  if (to === "jsonl" || to === "conll") {
    losses.add("documents without a token", documents.filter((document) => document.sentences.length === 0).length);
  }
  switch (to) {
    case "jsonl":
      return { output: documents.flatMap(jsonLines).join(""), losses };
    case "conll":
      losses.add(
        "document ids",
        files.flatMap((file) => file.documents.filter(({ id }) => !isGenerated(id, file))).length,
      );
      return { output: writeColumns(documents, { scheme, layers }, losses), losses };
    case "brat":
      return { output: writeBrat(documents, losses), losses };
    case "bsnlp":
      return { output: writeBsnlp(documents, losses), losses };
  }
}

function jsonLines(document: Document): string[] {
  return document.sentences.map((sentence) => `${jsonlLine(document, sentence)}\n`);
}

/** A reader's own id for a document that the file does not name. */
function isGenerated(id: string, { textPath }: AnnotatedFile): boolean {
  return id.replace(/#\d+$/, "").endsWith(basename(textPath));
}
