import { expect, test } from "vitest";
import { editorWith } from "./fakeEditor";

const ORG = '{"start":0,"end":3,"type":"ORG"}';
const LOC = '{"start":2,"end":3,"type":"LOC"}';
const jsonl = (...entities: string[]) =>
  `{"tokens":["Norway"],"entities":[{"start":0,"end":1,"type":"LOC"}]}\n{"tokens":["Bank","of","Norway"],"entities":[${entities.join()}]}\n`;

test.each([
  ["JSONL", "a.jsonl", jsonl(ORG), '"of","Nor‸way"', jsonl(ORG, LOC)],
  [
    "JSONL that has the suggestion",
    "a.jsonl",
    jsonl(ORG, LOC.replace("}", ',"score":0.9}')),
    '"of","Nor‸way"',
    jsonl(ORG, LOC),
  ],
  [
    "one sentence a line",
    "a.txt",
    "Norway/B-LOC votes/O\nBank/B-ORG of/I-ORG Norway/I-ORG\n",
    "Nor‸way/I-ORG",
    "Norway/B-LOC votes/O\nBank/B-ORG of/I-ORG Norway/I-ORG|B-LOC\n",
  ],
  [
    "a type of several words",
    "a.tsv",
    "Norway\tB-Home Land\n\nBank\tB-ORG\nof\tI-ORG\nNorway\tI-ORG\n",
    "Nor‸way\tI-ORG",
    "Norway\tB-Home Land\n\nBank\tB-ORG\nof\tI-ORG\nNorway\tI-ORG|B-Home Land\n",
  ],
])("%s is painted, and an accept is written in place and undone", async (_, name, before, cursor, after) => {
  const editor = await editorWith({ [name]: before }).open(name);
  expect(
    editor
      .painting(name)
      .marks.map(({ kind }) => kind)
      .sort(),
  ).toEqual(["outer", "outer", "suggestion"]);
  await editor.run("accept", editor.at(name, cursor));
  expect([editor.buffer(name), editor.suggestions(name)]).toEqual([after, []]);
  await editor.run("undoLastDecision");
  expect(editor.buffer(name)).toBe(before);
});

test("a BRAT entity is resized to part of a word", async () => {
  const editor = await editorWith({ "a.txt": "Norwayish", "a.ann": "T1\tLOC 0 9\tNorwayish\n" }).open("a.txt");
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 6 } };
  await editor.run("resize", { uri: editor.uri("a.txt"), range });
  expect(editor.onDisk("a.ann")).toBe("T1\tLOC 0 6\tNorway\n");
});

test.each([
  [
    "follow what is typed in its text",
    "T1\tLOC 3 7\tOslo\nT2\tLOC 12 16\tBodo\n",
    "T1\tLOC 7 11\tOslo\nT2\tLOC 16 20\tBodo\n",
  ],
  ["stay if they were wrong before", "T1\tLOC 0 4\tOslo\n", "T1\tLOC 0 4\tOslo\n"],
])("a BRAT document's offsets %s", async (_, before, after) => {
  const editor = await editorWith({ "a.txt": "In Oslo and Bodo", "a.ann": before }).open("a.txt");
  editor.type("a.txt", "In", "Not in");
  await editor.save(editor.uri("a.txt"));
  editor.service.saved(editor.uri("a.txt"));
  await editor.service.exclusively(() => {});
  expect(editor.onDisk("a.ann")).toBe(after);
});

test("typing in a BRAT text is no error, and undo passes over the moving of its offsets", async () => {
  const editor = await editorWith({ "a.txt": "In Oslo and Bodo", "a.ann": "T1\tLOC 3 7\tOslo\n" }).open("a.txt");
  const uri = editor.uri("a.txt");
  await editor.run(
    "annotate",
    { uri, range: { start: { line: 0, character: 12 }, end: { line: 0, character: 16 } } },
    "LOC",
  );
  editor.type("a.txt", "In", "Not in");
  await expect.poll(() => editor.diagnostics("a.txt").map(({ code }) => code)).toEqual(["unsaved-text"]);
  await editor.save(uri);
  editor.service.saved(uri);
  await editor.service.exclusively(() => {});
  expect(editor.onDisk("a.ann")).toBe("T1\tLOC 7 11\tOslo\nT2\tLOC 16 20\tBodo\n");
  await editor.run("undoLastDecision", {
    uri,
    range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
  });
  expect(editor.onDisk("a.ann")).toBe("T1\tLOC 7 11\tOslo\n");
});
