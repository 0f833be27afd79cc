import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith } from "../support/folder";
import { editorTest, openEditor } from "./harness";

function contentsOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => !path.includes("nestling.json") && !path.includes(".nestling"));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "latin1")]));
}

editorTest("all three formats are reviewed by keyboard alone, and undo leaves them byte-identical", async () => {
  const folder = join(folderWith(), "sample");
  cpSync("examples", folder, { recursive: true, filter: (path) => !path.includes(".nestling") });
  const corpora = { sample: { train: ["conll/train.conll", "brat", "bsnlp"] } };
  writeFileSync(join(folder, "nestling.json"), JSON.stringify({ version: 1, corpora }));
  const original = contentsOf(folder);
  const onDisk = (name: string) => readFileSync(join(folder, name), "utf8");

  const editor = await openEditor(folder, { file: "brat/harbour.txt" });
  const { keyboard } = editor.page;
  const panel = editor.webview;
  const heading = () => panel.locator(".group h2").textContent();
  const tally = () => panel.locator(".tally").textContent();
  const hasFocus = () => panel.locator("body").evaluate(() => document.hasFocus());
  /** Presses the keys, and waits for the action that they end in to report. */
  async function act(keys: string[], report: RegExp) {
    for (const key of keys) await keyboard.press(key);
    await panel.locator("main[aria-busy=false] .status", { hasText: report }).waitFor();
  }

  await expect.poll(() => editor.decorationLabels()).toContainEqual(expect.stringMatching(/^LOC\?/));
  await editor.runCommand("View: Close All Editors");
  await editor.page.locator(".tab").waitFor({ state: "detached" });
  await editor.runCommand("Nestling: Review suggestions");
  await expect.poll(heading).toBe("Averland");
  await expect.poll(hasFocus).toBe(true);
  const untouched = await tally();

  // A group with one mention opted out. The next group comes by itself.
  await keyboard.press("ArrowDown");
  await keyboard.press("Space");
  await panel.locator(".left-out").waitFor();
  await editor.screenshot("review-light");
  await act(["a"], /Accepted \d+ mentions of LOC: Averland/);
  expect(onDisk("conll/train.conll")).toContain("Averland I-ORG|B-LOC\n");
  expect(await heading()).not.toBe("Averland");

  const skipped = await heading();
  await keyboard.press("s");
  await expect.poll(heading).not.toBe(skipped);
  await panel.locator("main[aria-busy=false]").waitFor();
  await act(["Shift+R"], /Rejected LOC/);
  await keyboard.press("t");
  await panel.locator("[role=combobox]:focus").waitFor();
  await act([..."per", "Enter"], /Accepted \d+ mentions of PER/);

  await keyboard.press("b");
  await panel.getByRole("toolbar", { name: "Move the boundaries" }).waitFor();
  await keyboard.press("Escape");
  await panel.getByRole("toolbar", { name: "Decide this group" }).waitFor();

  await act(["x"], /Added the rule "never LOC inside ORG"/);
  await keyboard.press("d");
  await panel.getByText(/hides \d+ suggestions/).waitFor();
  await editor.screenshot("review-ledger");
  await keyboard.press("d");
  await act(["u"], /Undid adding the rule/);

  // Everything that is left, in one step.
  await keyboard.press("e");
  await editor.page.locator(".monaco-dialog-box", { hasText: /Accept \d+ suggestions in \d+ files/ }).waitFor();
  await act(["Enter"], /Accepted \d+ suggestions/);
  expect(onDisk("brat/harbour.ann")).toMatch(/\tPER \d+ \d+\tTobias Wren\n[^]*\tTobias Wren\n/);
  expect(onDisk(".nestling/decisions.jsonl")).toMatch(/"accept","text":"Averlandii".*"bsnlp\/averland\/raw\/pl/);
  expect(await editor.page.locator(".tab").count()).toBe(1);
  await expect.poll(hasFocus).toBe(true);

  for (const undone of [/\d+ suggestions/, /mentions of PER/, /rejecting/, /LOC: Averland/]) {
    await act(["u"], new RegExp(`Undid.*${undone.source}`));
  }
  expect(await tally()).toBe(untouched);
  expect(contentsOf(folder)).toEqual(original);

  for (const theme of ["dark", "high-contrast"] as const) {
    await editor.setTheme(theme);
    await editor.screenshot(`review-${theme}`);
  }
});
