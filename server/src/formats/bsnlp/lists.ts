import { UserError } from "../../base/errors";
import { spanText, type Document } from "../../corpus/document";
import type { Problem } from "../annotatedFile";
import { misfitIn } from "../encoding";
import { extensionOf } from "../fileNames";
import { diskFiles, type FileSource } from "../files";
import { listFiles } from "../listFiles";
import { originOf, sideOf } from "./folders";
import { newMention, parseList, type NameForm } from "./rows";

/** A document's labels as BSNLP states and scores them. */
export interface MentionList {
  /** `topic/language/id`. */
  readonly id: string;
  readonly topic: string;
  readonly language: string;
  readonly path: string;
  /** Every readable row, repeats included. */
  readonly mentions: readonly NameForm[];
}

/** The lists under these paths, whether or not their raw texts are there. */
export function readMentionLists(
  paths: readonly string[],
  files: FileSource = diskFiles,
): { lists: MentionList[]; problems: Problem[] } {
  const isList = (path: string): boolean =>
    extensionOf(path) === ".out" || (extensionOf(path) === ".txt" && sideOf(path)?.name === "annotated");
  const parsed = paths
    .flatMap((path) => listFiles(path, files))
    .filter(isList)
    .map((path) => ({ path, ...parseList(path, textOf(path, files)) }));
  return {
    lists: parsed.flatMap(({ path, idLine, rows }) => {
      if (!idLine) return [];
      const origin = originOf(path);
      const mentions = rows.map(({ form, lemma, type, entityId }) => ({ form, lemma, type, entityId }));
      return { id: `${origin.topic}/${origin.language}/${idLine.text.trim()}`, ...origin, path, mentions };
    }),
    problems: parsed.flatMap(({ path, idLine, problems }) => (idLine ? problems : missingId(path))),
  };
}

function textOf(path: string, files: FileSource): string {
  const source = files.read(path);
  if (source?.lossy) throw new UserError(`${path} cannot be read.`, misfitIn(source).message);
  return source?.text ?? "";
}

function missingId(path: string): Problem {
  const message = "The first line must be the document's id, so this file is left out.";
  return { path, range: { from: 0, to: 0 }, severity: "error", code: "wrong-id", message, fixes: [], skipped: true };
}

/** Tsygankova et al. (2019): each distinct form, ignoring case, once with each of its types. */
export function mentionsOf(document: Document): NameForm[] {
  const mentions = new Map<string, NameForm>();
  for (const sentence of document.sentences) {
    for (const entity of sentence.entities) {
      const mention = newMention(spanText(document, sentence, entity), entity.type);
      const key = `${mention.type} ${mention.form.toLowerCase()}`;
      if (!mentions.has(key)) mentions.set(key, mention);
    }
  }
  return [...mentions.values()];
}
