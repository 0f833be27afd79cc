import { expect, test } from "vitest";
import { editorWith } from "./fakeEditor";
import { brat, bsnlp, columns, lines, prose, standoff } from "./samples";

const renamed = (text: string) => text.replaceAll("LOC", "GPE");
const mixed = columns.replace("\n", "\r\n");

test("a rename edits every annotation file of the corpus, and annotation.conf", async () => {
  const conf = lines("[entities]", "LOC", "ORG", "[relations]", "[events]", "[attributes]");
  const editor = await editorWith({ ...brat, "b/b.txt": prose, "b/b.ann": standoff, "annotation.conf": conf }).open(
    "a.txt",
  );
  editor.answers.push(true);
  await editor.run("renameType", editor.at("a.txt", "Nor‸way votes"), "LOC", "GPE");
  expect(["a.ann", "b/b.ann", "annotation.conf", "a.txt"].map((name) => editor.onDisk(name))).toEqual(
    [standoff, standoff, conf, prose].map(renamed),
  );
});

test("the command previews its extent, writes closed files on disk, and is one step to undo", async () => {
  const config = '{ "version": 1, "types": ["LOC", "ORG"] }\n';
  const editor = await editorWith({ "a.conll": columns, "b.conll": mixed, "nestling.json": config }).open("a.conll");
  const state = () => [editor.buffer("a.conll"), editor.onDisk("b.conll"), editor.onDisk("nestling.json")];
  editor.answers.push("LOC", "GPE", true);
  await editor.run("renameType", editor.at("a.conll", "votes"));
  expect(editor.questions.at(-1)).toBe("Rename LOC to GPE? That changes 4 entities in 3 files.");
  expect(state()).toEqual([columns, mixed, config].map(renamed));
  await editor.run("undoLastDecision");
  expect(state()).toEqual([columns, mixed, config]);
});

test("an unsaved nestling.json is renamed in as the editor has it", async () => {
  const config = '{ "version": 1, "types": ["LOC", "ORG"] }\n';
  const editor = await editorWith({ "a.conll": columns, "nestling.json": config }).open("nestling.json");
  await editor.open("a.conll");
  editor.type("nestling.json", "[", '["PER", ');
  editor.answers.push(true);
  await editor.run("renameType", editor.at("a.conll", "B-LOC"), "LOC", "GPE");
  expect(editor.buffer("nestling.json")).toBe('{ "version": 1, "types": ["PER", "GPE", "ORG"] }\n');
});

test("entities that only the decisions file holds are renamed too", async () => {
  const [raw] = Object.keys(bsnlp) as [string];
  const editor = await editorWith(bsnlp).open(raw);
  const labels = () => editor.painting(raw).marks.map(({ label }) => label!.text);
  await editor.quickFix(raw, "of Nor‸way", "Accept LOC");
  editor.answers.push(true);
  await editor.run("renameType", editor.at(raw, "votes"), "LOC", "EVT");
  expect(labels()).toEqual(["EVT", "EVT", "EVT", "ORG"]);
  await editor.run("undoLastDecision");
  expect(labels()).toEqual(["LOC", "LOC", "LOC", "ORG"]);
});

test("a name that a file cannot hold changes nothing", async () => {
  const editor = await editorWith({ "a.conll": columns }).open("a.conll");
  await editor.run("renameType", editor.at("a.conll", "votes"), "LOC", "A|B");
  expect([editor.buffer("a.conll"), editor.messages]).toEqual([columns, [expect.stringContaining("cannot be a type")]]);
});
