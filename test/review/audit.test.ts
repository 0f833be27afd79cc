import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Audit } from "../../server/src/review/audit";
import { folderWith } from "../support/folder";
import { sentence } from "../support/sentences";

const { tokens, entities } = sentence("[PER Ada Byrne] joined [ORG Bank of [LOC Norway]]");
const [ada, bank, norway] = entities;
const line = (fields: object) => JSON.stringify({ version: 1, file: "a.conll", tokens, outer: bank, ...fields });

test("an item keeps its place and its last answer across a restart", () => {
  const root = folderWith();
  const [first, second] = [bank, ada].map((outer) => ({ path: join(root, "data", "a.conll"), tokens, outer }));
  const audit = new Audit(root);
  audit.record([first, second]);
  audit.record([{ ...first, inner: [] }]);
  audit.record([{ ...first, inner: [norway] }]);
  expect(new Audit(root).items).toEqual([{ ...first, inner: [norway] }, second]);
  expect(readFileSync(audit.path, "utf8")).toContain('"file":"data/a.conll"');
});

test("it covers a drawn entity and its inside, and nothing else", () => {
  const audit = new Audit(folderWith({ ".nestling/audit.jsonl": line({}) }));
  expect([bank, norway, ada, { start: 2, end: 4 }].map((span) => audit.covers(tokens, span))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(audit.covers([...tokens, "."], norway)).toBe(false);
});

test("a merged-in draw does not erase an answer", () => {
  const audit = new Audit(folderWith({ ".nestling/audit.jsonl": `${line({ inner: [norway] })}\r\n${line({})}\r\n` }));
  expect(audit.items.map(({ inner }) => inner)).toEqual([[norway]]);
});

test("a damaged line costs only itself, and stays", () => {
  const damaged = `${line({ inner: [ada] })}\n{"version":1,"fi`;
  const root = folderWith({ ".nestling/audit.jsonl": damaged });
  new Audit(root).record([{ path: join(root, "a.conll"), tokens, outer: bank }]);
  const audit = new Audit(root);
  expect([audit.damagedLines, audit.items.length]).toEqual([[1, 2], 1]);
  expect(readFileSync(audit.path, "utf8").startsWith(`${damaged}\n`)).toBe(true);
});

test("a newer file and an answer outside its entity are refused", () => {
  expect(() => new Audit(folderWith({ ".nestling/audit.jsonl": line({ version: 2 }) }))).toThrow(/newer Nestling/);
  const root = folderWith();
  expect(() => new Audit(root).record([{ path: root, tokens, outer: bank, inner: [bank] }])).toThrow(/strictly inside/);
});
