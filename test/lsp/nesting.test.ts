import { expect, test } from "vitest";
import { editorWith } from "./fakeEditor";
import { brat, columns, lines } from "./samples";

const widened = columns.replace(/(?<=.)\n/g, " O\n");

test("choosing a column for nesting is stored, and converts the file once the user agrees", async () => {
  const editor = await editorWith({ "a.conll": columns }).open("a.conll");
  editor.answers.push("column", true);
  await editor.run("chooseNesting", editor.at("a.conll", "votes"));
  expect(JSON.parse(editor.onDisk("nestling.json")).nesting).toBe("column");
  expect([editor.questions[1], editor.buffer("a.conll")]).toEqual([expect.stringContaining("every line"), widened]);
  await editor.quickFix("a.conll", "Norway I-ORG", "Accept LOC");
  expect(editor.buffer("a.conll")).toBe(widened.replace("Norway I-ORG O", "Norway I-ORG B-LOC"));
});

test("the first accept in a file that lacks its column asks for the conversion, and does nothing without it", async () => {
  const editor = await editorWith({ "a.conll": columns, "nestling.json": '{ "nesting": "column" }' }).open("a.conll");
  editor.answers.push(false, true);
  await editor.quickFix("a.conll", "Norway I-ORG", "Accept LOC");
  expect([editor.buffer("a.conll"), editor.suggestions("a.conll")]).toEqual([columns, ["LOC: Norway"]]);
  await editor.quickFix("a.conll", "Norway I-ORG", "Accept LOC");
  expect(editor.buffer("a.conll")).toBe(widened.replace("Norway I-ORG O", "Norway I-ORG B-LOC"));
});

test("the first accept in a flat BRAT project offers a nesting rule, once", async () => {
  const conf = lines("[entities]", "LOC", "ORG", "[relations]", "[events]", "[attributes]");
  const editor = await editorWith({ ...brat, "annotation.conf": conf }).open("a.txt");
  editor.answers.push(true);
  await editor.quickFix("a.txt", "of Nor‸way", "Accept LOC");
  await expect
    .poll(() => editor.onDisk("annotation.conf"))
    .toMatch(/\[relations\]\n<OVERLAP>\tArg1:LOC, Arg2:ORG.*contain\n\[events\]/);
  expect(editor.diagnostics("a.txt")).toEqual([]);

  editor.answers.push(true);
  await editor.run("annotate", editor.at("a.txt", "‸Bank‸"), "ORG");
  expect(editor.questions).toHaveLength(1);
  expect(editor.diagnostics("a.txt").map(({ code }) => code)).toEqual(["forbidden-nesting"]);
});
