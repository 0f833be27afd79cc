import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sentencesOf } from "../../server/src/corpus/document";
import { diskFilesIn } from "../../server/src/formats/files";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { entitiesIn } from "./support";

/** An invented file in a layout that people use, and what is right for it. */
interface Case {
  readonly path: string;
  readonly entities?: [text: string, type: string][];
  readonly never?: [text: string, type: string][];
  readonly with?: ["--encoding", string];
  readonly refusal_names?: string;
  readonly not_a_token?: string;
}

const folder = join(import.meta.dirname, "fixtures");
const cases = JSON.parse(readFileSync(join(folder, "cases.json"), "utf8")) as Case[];
const named = (pairs: [string, string][]) => new Set(pairs.map(([text, type]) => `${type} ${text}`));

test.each(cases.filter((one) => one.entities ?? one.never))("$path is read", ({ path, ...expected }) => {
  const corpus = readCorpus([join(folder, path)], { files: diskFilesIn(() => expected.with?.[1]) });
  const found = new Set(entitiesIn(corpus).map((entity) => entity.replace(/\s+/g, " ")));
  if (expected.entities) expect(found).toEqual(named(expected.entities));
  expect([...named(expected.never ?? [])].filter((entity) => found.has(entity))).toEqual([]);
  expect(sentencesOf(corpus.documents).flatMap(({ tokens }) => tokens)).not.toContain(expected.not_a_token);
  expect(corpus.files).toHaveLength(1);
  const skipped = corpus.problems.filter(({ severity }) => severity === "error");
  expect(skipped).toHaveLength(path.startsWith("skipped-line") ? 2 : 0);
});

test.each(cases.filter((one) => one.refusal_names))("$path is refused, naming $refusal_names", (one) => {
  expect(() => readCorpus([join(folder, one.path)])).toThrow(new RegExp(`cannot be read.*${one.refusal_names}`));
});
