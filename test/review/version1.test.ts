import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Audit } from "../../server/src/review/audit";
import { DecisionLog } from "../../server/src/review/decisions";
import { folderWith } from "../support/folder";
import { sentence } from "../support/sentences";

/** Users have such files in git, so every later release must open these as they are. */
const projectWith = (name: string) =>
  folderWith({ [`.nestling/${name}.jsonl`]: readFileSync(`test/review/fixtures/${name}-version1.jsonl`) });

test("a decisions file of version 1 still finds its sentence", () => {
  const log = new DecisionLog(projectWith("decisions"));
  const documents = [{ sentences: [sentence("[ORG Oslo Bank of [LOC Norway]]")] }];
  const placed = log.forFile({ textPath: join(log.root, "data", "a.conll"), documents });
  expect(log.problems).toEqual([]);
  expect(placed.at({ documentIndex: 0, sentenceIndex: 0 })).toMatchObject({
    accepted: [{ start: 0, end: 1, type: "GPE" }],
    rejected: [{ start: 1, end: 2, type: "ORG" }],
    decisions: [{ text: "Norway", inCorpus: true }, { text: "Oslo", added: true }, { text: "Bank" }],
  });
});

test("an audit file of version 1 keeps its answers and its open items", () => {
  const audit = new Audit(projectWith("audit"));
  expect(audit.damagedLines).toEqual([]);
  expect(audit.items.map(({ outer, inner }) => [outer.type, inner])).toEqual([
    ["ORG", [{ start: 3, end: 4, type: "LOC" }]],
    ["LOC", undefined],
  ]);
});
