import { expect, test } from "vitest";
import { isTicked, sourcesOf, tick } from "../../webview/src/runs/sources";

const news = { name: "news", train: ["a", "b"], dev: [], test: ["c"] };
const options = { corpora: [news], folders: ["raw/pl"] };

test("files that were added get rows of their own, and a corpus's files do not", () => {
  const chosen = { train: ["a", "b", "mine"], dev: ["c"], test: [] };
  expect(sourcesOf(options, chosen).map(({ name }) => name)).toEqual(["news", "raw/pl", "c", "mine"]);
  expect(["train", "dev", "test"].map((split) => isTicked(news, split, chosen))).toEqual([true, false, false]);
});

test("a file is never in two splits", () => {
  const chosen = tick({ train: ["a", "raw/pl"], dev: [], test: [] }, "test", ["raw/pl"], true);
  expect(chosen).toEqual({ train: ["a"], dev: [], test: ["raw/pl"] });
  expect(tick(chosen, "test", ["raw/pl"], false)).toEqual({ train: ["a"], dev: [], test: [] });
});
