import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { brat, bsnlp, columns, prose, standoff } from "../lsp/samples";
import { folderWith } from "../support/folder";
import { editorTest, openEditor } from "./harness";

const suggestion = expect.stringMatching(/^LOC\? 0\.\d\d$/);
const accepted = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");

editorTest("each format is edited from its text and without damage, also in an untrusted workspace", async () => {
  const awkward = (text: string) => text.replace("votes O\n", "votes O\r\n");
  const latin = (text: string) => text.replace("votes", "café");
  const [raw, annotated] = Object.keys(bsnlp) as [keyof typeof bsnlp, keyof typeof bsnlp];
  const folder = folderWith({
    ...brat,
    ...bsnlp,
    "columns/train.txt": awkward(columns),
    "columns/esp.train": Buffer.from(latin(columns), "latin1"),
    "nestling.json": JSON.stringify({ version: 1, model: "elsewhere", encoding: { "columns/esp.*": "windows-1252" } }),
  });
  const onDisk = (name: string, encoding: BufferEncoding = "utf8") => readFileSync(join(folder, name), encoding);
  const editor = await openEditor(folder, { file: "a.txt", trusted: false });
  const labels = () => editor.decorationLabels();

  // BRAT: the user stays in the text, and the partner is edited and saved.
  await expect.poll(labels).toContainEqual(suggestion);
  await editor.statusItem("nestling.nestling.model").filter({ hasText: "lexicon" }).waitFor();
  await editor.goTo(3, 15);
  await editor.quickFix("Accept LOC: Norway");
  const withNorway = `${standoff}T4\tLOC 40 46\tNorway\n`;
  await expect.poll(() => onDisk("a.ann")).toBe(withNorway);
  await expect.poll(labels).not.toContainEqual(suggestion);

  await editor.goTo(3, 32);
  for (let left = "Anna Berg".length; left > 0; left--) await editor.page.keyboard.press("Shift+ArrowRight");
  await editor.runCommand("Nestling: Annotate selection as…");
  await editor.pick("PER");
  await expect.poll(() => onDisk("a.ann")).toBe(`${withNorway}T5\tPER 59 68\tAnna Berg\n`);
  await expect.poll(labels).toContain("PER");
  await editor.screenshot("brat-light");
  for (const expected of [withNorway, standoff]) {
    await editor.runCommand("Nestling: Undo last decision");
    await expect.poll(() => onDisk("a.ann")).toBe(expected);
  }
  expect(onDisk("a.txt")).toBe(prose);

  // Column files that VS Code would alter on saving are recognised by content, and edited on disk.
  for (const [name, encoding, spoil] of [
    ["columns/train.txt", "utf8", awkward],
    ["columns/esp.train", "latin1", latin],
  ] as const) {
    await editor.openFile(name);
    await editor.statusItem("status.editor.mode").filter({ hasText: "CoNLL" }).waitFor();
    await expect.poll(labels).toContainEqual(suggestion);
    await editor.goTo(10);
    await editor.quickFix("Accept LOC: Norway");
    await editor.page.locator(".view-line", { hasText: "I-ORG|B-LOC" }).waitFor();
    expect(onDisk(name, encoding)).toBe(spoil(accepted));
  }

  // BSNLP cannot hold an inner entity, so the decisions file does.
  await editor.openFile(raw);
  await expect.poll(labels).toContainEqual(suggestion);
  await editor.goTo(8, 15);
  await editor.quickFix("Accept LOC: Norway");
  await expect.poll(async () => (await labels()).sort()).toEqual(["LOC", "LOC", "LOC", "ORG"]);
  expect([onDisk(raw), onDisk(annotated)]).toEqual(Object.values(bsnlp));
  expect(await editor.page.locator(".tab.dirty").count()).toBe(0);
});
