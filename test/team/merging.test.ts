import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mendFile, mergeFiles } from "../../server/src/merging/merge";
import { withDistinctIds } from "../../server/src/merging/standoff";
import { Project } from "../../server/src/project/project";
import { folderWith } from "../support/folder";

function merge(name: string, base: string, ours: string, theirs: string, encoding: BufferEncoding = "utf8") {
  const texts = Object.entries({ base, ours, theirs });
  const folder = folderWith({
    ...Object.fromEntries([...texts, [name, ours]].map(([side, text]) => [side, Buffer.from(text, encoding)])),
    "nestling.json": JSON.stringify({ version: 1, encoding }),
  });
  const [basePath, ourPath, theirPath] = texts.map(([side]) => join(folder, side));
  mergeFiles(new Project(folder), join(folder, name), { base: basePath, ours: ourPath, theirs: theirPath });
  return readFileSync(ourPath, encoding);
}

const ann = "T1\tORG 0 14\tBank of Norway\nT2\tORG 19 30\tSweden Rail\n";
const [norway, sweden] = ["LOC 8 14\tNorway\n", "LOC 19 25\tSweden\n"];

test("their new entities get fresh numbers, and their relations follow", () => {
  const ours = `${ann}T3\t${norway}R1\tIn Arg1:T1 Arg2:T3\n`;
  const theirs = `${ann}R1\tIn Arg1:T2 Arg2:T3\nT3\t${sweden}T4\t${norway}R2\tIn Arg1:T1 Arg2:T4\n#1\tNote T4\tsee T3\n`;
  expect(merge("a.ann", ann, ours, theirs)).toBe(`${ours}R3\tIn Arg1:T2 Arg2:T5\nT5\t${sweden}#1\tNote T3\tsee T3\n`);
});

test("a retyped line keeps its place, and a reused number is another entity", () => {
  const theirs = `T1\tFAC 0 14\tBank of Norway\nT2\t${norway}`;
  expect(merge("a.ann", ann, `${ann}T3\t${sweden}`, theirs)).toBe(
    `T1\tFAC 0 14\tBank of Norway\nT3\t${sweden}T4\t${norway}`,
  );
});

test("a relation to what the other side deleted, or new spans beside moved offsets, need a person", () => {
  const related = `${ann}R1\tMet Arg1:T1 Arg2:T2\n`;
  const deleted = ann.replace(/T2.*\n/, "");
  expect(() => merge("a.ann", ann, related, deleted)).toThrow("deleted T2");
  expect(() => merge("a.ann", ann, deleted, related)).toThrow("deleted T2");
  expect(() => merge("a.ann", ann, ann.replace("19 30", "21 32"), `${ann}T3\t${sweden}`)).toThrow("moved the offsets");
});

test("where both sides of a conflict were kept, each relation stays with its own side", () => {
  const ours = `${ann}T3\t${norway}R1\tIn Arg1:T1 Arg2:T3\n`;
  expect(withDistinctIds(`${ours}T3\t${sweden}R1\tIn Arg1:T2 Arg2:T3\nT4\t${norway}`)).toBe(
    `${ours}T5\t${sweden}R2\tIn Arg1:T2 Arg2:T5\n`,
  );
  expect(withDistinctIds(ours)).toBe(ours);
});

const columns = "Bodø I-ORG\r\nOslo I-ORG\r\nLine I-ORG\r\n\r\nIt O\r\nsales O\r\n";

test("labels on neighbouring lines merge beside a corrected word, in the file's own bytes", () => {
  const ours = columns.replace("Bodø I-ORG", "Bodø I-ORG|B-LOC");
  const theirs = (text: string) => text.replace("Oslo I-ORG", "Oslo I-ORG|B-LOC").replace("sales", "sails");
  expect(merge("a.conll", columns, ours, theirs(columns), "latin1")).toBe(theirs(ours));
  expect(() => merge("a.conll", columns, ours.replace("sales", "sank"), theirs(columns))).toThrow("more than labels");
});

test("JSONL merges within a line, and keeps the fields of entities", () => {
  const line = (word: string, ...inner: object[]) =>
    `${JSON.stringify({ tokens: [word, "Oslo", "Line"], entities: [{ start: 0, end: 3, type: "ORG" }, ...inner] })}\n`;
  const [first, second] = [0, 1].map((start) => ({ start, end: start + 1, type: "LOC" }));
  const linked = line("Alta", { ...first, wiki: "Q1" });
  const base = line("Moss") + line("Alta");
  expect(merge("a.jsonl", base, line("Moss", first) + line("Alta"), line("Moss", second) + linked)).toBe(
    line("Moss", first, second) + linked,
  );
  expect(() => merge("a.jsonl", base, line("Moss") + line("Alta", second), line("Moss") + linked)).toThrow("fields");
});

test("conflict markers outside any repository are mended by keeping both sides", () => {
  const conflict =
    "<<<<<<< HEAD\nMoss B-ORG|B-LOC\nOslo I-ORG\n=======\nMoss B-ORG\nOslo I-ORG|B-LOC\n>>>>>>> main\nLine I-ORG\n";
  const folder = folderWith({ "a.conll": conflict });
  expect(mendFile(new Project(folder), join(folder, "a.conll"))).toEqual([]);
  expect(readFileSync(join(folder, "a.conll"), "utf8")).toBe("Moss B-ORG|B-LOC\nOslo I-ORG|B-LOC\nLine I-ORG\n");
});

test.each([
  ["a.conll", "in O\nRome B-LOC\nwith O\nAnna B-PER\n", "Rome B-LOC", "Rome O", "Rome B-ORG"],
  ["a.ann", ann, "T2\tORG 19 30\tSweden Rail\n", "", "T2\tFAC 19 30\tSweden Rail\n"],
])("a label of %s that one side deleted and the other retyped needs a person", (name, base, old, deleted, retyped) => {
  const [one, other] = [base.replace(old, deleted), base.replace(old, retyped)];
  expect(() => merge(name, base, one, other)).toThrow("deleted a label");
  expect(() => merge(name, base, other, one)).toThrow("deleted a label");
});
