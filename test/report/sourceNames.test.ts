import { expect, test } from "vitest";
import { sourceName, sourcesName } from "../../server/src/protocol/sourceNames";
import { scoreLanguages } from "../../server/src/report/languageScores";

test.each([
  ["/corpora/news.conll", "news.conll"],
  ["/corpora/genia/train.conll", "genia/train.conll"],
  ["/corpora/genia/data/train_en.conll", "genia/data/train_en.conll"],
  ["c:\\corpora\\conll2003\\eng.testb", "conll2003/eng.testb"],
  ["/home/user/data/train.conll", "~/data/train.conll"],
  ["train.conll", "train.conll"],
])("%s is called %s", (path, name) => {
  expect(sourceName(path)).toBe(name);
});

test("namesakes get as many folders as tell them apart, and no others do", () => {
  const all = ["/c/genia/v1/train.conll", "/c/nerel/v1/train.conll", "/c/nerel/v2/train.conll"];
  expect(all.map((path) => sourceName(path, all))).toEqual([
    "genia/v1/train.conll",
    "nerel/v1/train.conll",
    "v2/train.conll",
  ]);
});

test("a language is named once for all its topics, unless another run has it under other topics", () => {
  const both = ["/b/brexit/raw/pl", "/b/ryanair/raw/pl"];
  expect(sourcesName(both, [both, both, ["/b/brexit/raw/cs"]])).toBe("pl");
  expect(sourcesName(both, [both, ["/b/brexit/raw/pl"]])).toBe("brexit/raw/pl + ryanair/raw/pl");
});

test("two test files of one name are scored apart", () => {
  const sentence = { documentId: "a", sentenceIndex: 0, tokens: ["Oslo"], gold: [], predicted: [] };
  const scores = scoreLanguages(
    ["/genia/v1/test.conll", "/nerel/v1/test.conll"].map((path) => ({ ...sentence, path })),
  );
  expect(scores.map(({ language }) => language)).toEqual(["genia/v1/test.conll", "nerel/v1/test.conll"]);
});
