import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith } from "../support/folder";
import { editorTest, openEditor } from "./harness";

const COLUMNS = "conll/train.conll";

const roomy = {
  "window.commandCenter": false,
  "workbench.layoutControl.enabled": false,
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
  "editor.fontSize": 14,
  "editor.lineHeight": 24,
  "editor.occurrencesHighlight": "off",
  "[plaintext]": { "editor.wordWrap": "bounded", "editor.wordWrapColumn": 55, "editor.lineHeight": 26 },
};

editorTest("the sample shows its entities and suggestions, and explains them, in light and dark", async () => {
  const folder = join(folderWith(), "averland");
  cpSync("examples", folder, { recursive: true });
  const text = readFileSync(join(folder, COLUMNS), "utf8");
  const line = text.slice(0, text.indexOf("Tarnwick B-ORG\nRovers I-ORG\nbeat")).split("\n").length;
  const editor = await openEditor(folder, { file: COLUMNS, settings: roomy });
  const { page } = editor;
  const labels = async () => (await editor.decorationLabels()).join("\n");

  await page.keyboard.press("ControlOrMeta+b");
  await editor.goTo(line);
  await expect.poll(labels).toContain("[ORG [LOC? Tarnwick] Rovers]");
  await editor.quickFix("Accept LOC: Tarnwick");
  await expect.poll(labels).toContain("[ORG [LOC Tarnwick] Rovers]");
  await editor.save();
  for (let above = 11; above > 0; above--) await page.keyboard.press("Control+ArrowDown");

  await editor.runCommand("View: New Editor Group to the Right");
  await editor.openFile("brat/harbour.txt");
  await editor.goTo(7, 6);
  await editor.quickFix("Accept LOC: Port Averil");
  await expect
    .poll(() => readFileSync(join(folder, "brat/harbour.ann"), "utf8"))
    .toContain("T13\tLOC 387 398\tPort Averil");
  await editor.goTo(8, 16);
  await editor.runCommand("Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: /Suggested: PER Tobias Wren · score/ }).waitFor();
  await editor.screenshot("sample-hover");
  await page.keyboard.press("Escape");

  for (const theme of ["light", "dark"] as const) {
    if (theme === "dark") await editor.setTheme(theme);
    await editor.openQuickFixes("Accept PER: Tobias Wren");
    await editor.screenshot(`sample-${theme}`);
    await page.keyboard.press("Escape");
  }
});
