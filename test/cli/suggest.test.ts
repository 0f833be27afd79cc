import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nestling } from "../support/cli";
import { corpusPath, corpusTest } from "../support/corpora";
import { folderWith } from "../support/folder";
import { openProject } from "../support/project";

const corpus = "Norway B-LOC\nvotes O\n\nBank B-ORG\nof I-ORG\nNorway I-ORG\n";

async function suggested(args: string[], cwd?: string) {
  const { stdout, status } = await nestling(["suggest", ...args], { cwd });
  expect(status).toBe(0);
  const entities = stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).entities);
  return entities.filter(({ score }) => score !== undefined).map(({ type, text }) => `${type} ${text}`);
}

test("it prints the given entities as they are and the suggested ones with a score", async () => {
  const { stdout, stderr } = await nestling(["suggest", "a.conll"], { cwd: folderWith({ "a.conll": corpus }) });
  expect(JSON.parse(stdout.trim().split("\n")[1]!).entities).toEqual([
    { start: 0, end: 3, type: "ORG", text: "Bank of Norway" },
    { start: 2, end: 3, type: "LOC", text: "Norway", score: expect.any(Number) },
  ]);
  expect(stderr).toBe("1 suggestion in 2 sentences.\n");
});

test.each([
  ["conll/train.conll", "LOC Averland"],
  ["brat/harbour.txt", "PER Tobias Wren"],
  ["bsnlp/averland/raw/pl/pl-1.txt", "LOC Averlandii"],
])("the sample's %s has suggestions with no model", async (path, expected) => {
  expect(await suggested([join("examples", path)])).toContain(expected);
});

test("rules, rejections and the threshold apply, and other files can lend their labels", async () => {
  const rules = [{ type: "LOC", inside: "ORG", action: "retype", to: "GPE" }];
  const cwd = folderWith({
    "a.conll": corpus,
    "b.conll": "Norway B-ORG\nPost I-ORG\n",
    "nestling.json": JSON.stringify({ rules }),
  });
  expect(await suggested(["b.conll", "--lexicon", "a.conll"], cwd)).toEqual(["GPE Norway"]);
  expect(await suggested(["a.conll", "--threshold", "1"], cwd)).toEqual([]);

  await (await openProject(cwd)).decide("reject", "GPE Norway", "Bank");
  expect(await suggested(["a.conll"], cwd)).toEqual([]);
});

test.each([
  [["none.conll"], 1, /none.conll has no entities to look inside/],
  [["a.conll", "--model", "."], 1, /^nestling: .*(model|run)/],
  [["a.conll", "--threshold", "high"], 2, /a number from 0 to 1/],
])("%j fails with one message", async (args, status, message) => {
  const cwd = folderWith({ "a.conll": corpus, "none.conll": "a O\nb O\n" });
  expect(await nestling(["suggest", ...args], { cwd })).toEqual({
    status,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

corpusTest("the lexicon alone reaches a within F1 of 42 on GENIA's first 6,000 training sentences", async () => {
  const lines = readFileSync(corpusPath("genia", "train.jsonl"), "utf8").split("\n");
  const cwd = folderWith({ "gold.jsonl": lines.slice(0, 6000).join("\n") });
  writeFileSync(join(cwd, "pred.jsonl"), (await nestling(["suggest", "--flat", "gold.jsonl"], { cwd })).stdout);
  const { stdout } = await nestling(["evaluate", "--gold", "gold.jsonl", "--pred", "pred.jsonl", "--json"], { cwd });
  expect(JSON.parse(stdout).within.f1).toBeGreaterThanOrEqual(0.42);
});
