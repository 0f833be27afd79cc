import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith } from "../support/folder";
import { editorTest, openEditor } from "./harness";

const FILE = "conll/train.conll";

const settings = {
  "breadcrumbs.enabled": false,
  "editor.occurrencesHighlight": "off",
  "[plaintext]": { "editor.wordWrap": "wordWrapColumn", "editor.wordWrapColumn": 42 },
};

editorTest("the whole loop by keyboard: open, see suggestions, train, accept, reject, read the scores", async () => {
  const folder = folderWith();
  cpSync("examples", folder, { recursive: true });
  const onDisk = (name: string) => readFileSync(join(folder, name), "utf8");
  // Half of the sample trains in seconds.
  const original = `${onDisk(FILE).split("\n\n").slice(0, 140).join("\n\n")}\n`;
  const lineOf = (words: string) => original.slice(0, original.indexOf(words)).split("\n").length;
  const ferries = "Osmouth B-ORG\nFerries I-ORG";
  writeFileSync(join(folder, FILE), original.replace("Kestrel B-LOC", "Kestrel I-LOC"));

  const editor = await openEditor(folder, { file: FILE, settings });
  const { page } = editor;
  const status = editor.statusItem("nestling.nestling.model");
  const lineWith = (text: RegExp) => page.locator(".editor-instance .view-line", { hasText: text });
  const prose = async () => (await editor.decorationLabels()).join("\n");

  // 1. Entities are coloured by type, and a broken line has a diagnostic with a fix.
  await expect.poll(async () => (await editor.decorationColours()).length).toBeGreaterThanOrEqual(2);
  await page.locator(".squiggly-error, .squiggly-warning").first().waitFor({ state: "attached" });
  await editor.goTo(lineOf("Kestrel B-LOC"));
  await editor.quickFix("B-LOC");
  await editor.save();
  expect(onDisk(FILE)).toBe(original);

  // 2. With no model, the corpus's own labels suggest.
  await status.filter({ hasText: "Nestling: lexicon" }).waitFor();
  await expect.poll(prose).toContain("[ORG [LOC? Osmouth] Ferries]");

  // 3. Training shows the time left, and editing goes on meanwhile.
  await editor.goTo(lineOf(ferries));
  await editor.runCommand("Nestling: Train nested-from-flat");
  await editor.pick("conll");
  await editor.quickRow("builtin").waitFor();
  await editor.pick("builtin");
  await editor.notification(/Epoch \d+ of \d+, .* left/).waitFor();
  await page.keyboard.type("New");
  await lineWith(/NewOsmouth\sB-ORG/).waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(prose).toContain("[ORG [LOC? Osmouth] Ferries]");

  // 4. The model's predictions arrive by themselves, and the status bar names it and its device.
  await status.filter({ hasText: /Nestling: .+ on (cpu|webgpu|cuda|dml|coreml)/ }).waitFor({ timeout: 300_000 });
  expect(JSON.parse(onDisk("nestling.json")).model).toMatch(/^\.nestling\/runs\//);

  // 6. A message offers the run's scores.
  await editor.notification("Training is done").getByRole("button", { name: "Show report" }).click();
  const scores = editor.webview.getByRole("group", { name: "Precision, recall and F1" });
  for (const part of ["Within", "Out", "Overall"]) {
    expect(await scores.locator("tr", { hasText: part }).first().innerText()).toMatch(/(\d+\.\d[^]*){3}/);
  }
  await editor.runCommand("View: Focus First Editor Group");
  await editor.runCommand("View: Close Editors in Other Groups");
  await editor.goTo(lineOf(ferries));
  await expect
    .poll(async () => {
      await page.keyboard.press("Escape");
      await editor.runCommand("Show or Focus Hover");
      return page.locator(".monaco-hover", { hasText: "Suggested" }).innerText();
    })
    .toContain("the model gives it");
  await page.keyboard.press("Escape");

  // 5. Accepting changes one tag, and a rejection outlives the window.
  await editor.quickFix("Accept LOC: Osmouth");
  await editor.save();
  expect(onDisk(FILE)).toBe(original.replace(ferries, "Osmouth B-ORG|B-LOC\nFerries I-ORG"));
  await editor.runCommand("Nestling: Undo last decision");
  await editor.save();
  expect(onDisk(FILE)).toBe(original);

  await editor.goTo(lineOf(ferries));
  await editor.quickFix("Reject LOC: Osmouth");
  await expect.poll(prose).toContain("[ORG Osmouth Ferries]");
  await editor.reload();
  await status.filter({ hasText: / on / }).waitFor();
  await expect.poll(prose).toContain("[ORG Osmouth Ferries]");
  expect(onDisk(FILE)).toBe(original);

  // The model serves the project's other formats too.
  await page.keyboard.press("ControlOrMeta+b");
  await editor.runCommand("View: New Editor Group to the Right");
  await editor.openFile("brat/harbour.txt");
  await expect.poll(() => editor.decorationLabels()).toContain("ORG");
  await page.keyboard.press("ControlOrMeta+1");
  await editor.goTo(lineOf("Bank B-ORG\nof I-ORG\nAverland I-ORG") + 2);
  for (const theme of ["light", "dark"] as const) {
    if (theme === "dark") await editor.setTheme(theme);
    await editor.openQuickFixes("Accept LOC: Averland");
    await editor.screenshot(`editor-${theme}`);
    await page.keyboard.press("Escape");
  }
});
