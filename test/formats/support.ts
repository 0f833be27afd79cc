import { basename, dirname, resolve } from "node:path";
import { expect } from "vitest";
import { spanText } from "../../server/src/corpus/document";
import type { AnnotatedFile, Change } from "../../server/src/formats/annotatedFile";
import { decode } from "../../server/src/formats/encoding";
import type { FileSource } from "../../server/src/formats/files";
import { openAnnotated, type OpenOptions } from "../../server/src/formats/open";
import { applyEdits } from "../../server/src/formats/text";

export type Contents = Record<string, string | Buffer>;

export const pathOf = (name: string) => resolve("/corpus", name);
export const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");

export function inMemory(contents: Contents): FileSource {
  const byPath = new Map(Object.entries(contents).map(([name, content]) => [pathOf(name), Buffer.from(content)]));
  return {
    read: (path) => (byPath.has(path) ? decode(byPath.get(path)!) : undefined),
    list(folder) {
      const entries = new Map<string, boolean>();
      for (const file of byPath.keys()) {
        for (let path = file; path !== dirname(path); path = dirname(path)) {
          if (dirname(path) === folder) entries.set(basename(path), path !== file);
        }
      }
      return entries.size > 0 ? [...entries].map(([name, isFolder]) => ({ name, isFolder })) : undefined;
    },
  };
}

/** Opens the first of these files. */
export function open(contents: Contents, options?: OpenOptions) {
  return openAnnotated(pathOf(Object.keys(contents)[0]!), inMemory(contents), options)!;
}

export const conll = (text: string | Buffer, options?: OpenOptions) => open({ "a.conll": text }, options);

export const brat = (text: string | Buffer, ann: string, others: Contents = {}) =>
  open({ "a.txt": text, "a.ann": ann, ...others });

export const rawText = (body: string, id = "pl-1") => `${id}\npl\n2019-01-01\nhttp://example.org/Oslo\n${body}`;

export const bsnlp = (body: string, list: string) =>
  open({ "news/raw/pl/a.txt": rawText(body), "news/annotated/pl/a.out": list });

export const sentencesIn = (file: AnnotatedFile) => file.documents.flatMap((document) => document.sentences);

export const tokensIn = (file: AnnotatedFile) => sentencesIn(file).map((sentence) => sentence.tokens.join("/"));

/** Every entity as "TYPE text". */
export const entitiesIn = (file: Pick<AnnotatedFile, "documents">) =>
  file.documents.flatMap((document) =>
    document.sentences.flatMap((sentence) =>
      sentence.entities.map((entity) => `${entity.type} ${spanText(document, sentence, entity)}`),
    ),
  );

export const codesIn = (file: AnnotatedFile) => file.problems.map((problem) => problem.code);

export const first = { documentIndex: 0, sentenceIndex: 0 };
export const entity = (type: string, start: number, end: number) => ({ start, end, type });
export const add = (type: string, start: number, end: number): Change => ({
  kind: "add",
  at: first,
  entity: entity(type, start, end),
});
export const remove = (type: string, start: number, end: number): Change => ({
  kind: "remove",
  at: first,
  entity: entity(type, start, end),
});
export const replace = (old: Parameters<typeof entity>, by: Parameters<typeof entity>): Change => ({
  kind: "replace",
  at: first,
  entity: entity(...old),
  by: entity(...by),
});

/** The annotation file's text after changes that it must be able to hold. */
export function changed(file: AnnotatedFile, text: string, ...changes: Change[]) {
  const plan = file.plan(changes);
  expect(plan.refused).toEqual([]);
  return applyEdits(text, plan.edits);
}

/** The text after the fix with this title. */
export function fixed({ problems }: Pick<AnnotatedFile, "problems">, text: string, title: string) {
  const fixes = problems.flatMap((problem) => problem.fixes);
  expect(fixes.map((fix) => fix.title)).toContain(title);
  return applyEdits(text, fixes.find((fix) => fix.title === title)!.edits);
}
