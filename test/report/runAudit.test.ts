import { expect, test } from "vitest";
import { isFrom } from "../../server/src/report/runAudit";
import { pathOf } from "../formats/support";

test.each([
  ["brat/a.txt", "brat", true],
  ["brat/a.txt", "brat/a.ann", true],
  ["annotated/a.txt", "annotated/a.ANN", true],
  ["news/raw/pl/a.txt", "news/annotated/pl/a.out", true],
  ["annotated/news/raw/pl/a.txt", "annotated/news/annotated/pl", true],
  ["raw/news/pl/a.txt", "ner/news", true],
  ["raw/news/pl/a.txt", "ner/news/pl/a.tsv", true],
  ["ner/train.tsv", "ner/train.tsv", true],
  ["train.txt", "train.tsv", false],
  ["brat2/a.txt", "brat", false],
  ["news/raw/cs/a.txt", "news/annotated/pl", false],
])("whether %s was read from %s", (textPath, source, expected) => {
  expect(isFrom(pathOf(textPath), [pathOf(source)])).toBe(expected);
});
