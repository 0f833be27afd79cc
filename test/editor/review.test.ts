import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith } from "../support/folder";
import { conll, corpusBytes } from "../support/project";
import { editorTest, openEditor } from "./harness";

const LOG = ".nestling/decisions.jsonl";

const longNames = conll(
  "Gestern tagte der [ORG Ausschuss für Wirtschaftsförderung und Stadtentwicklungsplanung der Landeshauptstadt München im Freistaat Bayern] erneut .",
  "Об этом сообщило [ORG Министерство природных ресурсов и экологии Российской Федерации по Архангельской области] вчера .",
  "افتتحت [ORG جامعة الملك عبد العزيز في جدة] مبنى جديدا .",
  "in [LOC München] , [LOC Bayern] , [LOC جدة] , [LOC Российской Федерации] , [LOC Архангельской области]",
);

editorTest(
  "a corpus is reviewed, measured and released from the panel, and undo leaves it byte-identical",
  async () => {
    const folder = join(folderWith(), "sample");
    cpSync("examples", folder, { recursive: true, filter: (path) => !path.includes(".nestling") });
    const corpora = { sample: { train: ["conll/train.conll", "names.conll", "brat", "bsnlp"] } };
    writeFileSync(join(folder, "nestling.json"), JSON.stringify({ version: 1, corpora }));
    writeFileSync(join(folder, "names.conll"), longNames);
    const original = corpusBytes(folder);
    const onDisk = (name: string) => readFileSync(join(folder, name), "utf8");

    const editor = await openEditor(folder, { file: "brat/harbour.txt" });
    const { keyboard } = editor.page;
    const panel = editor.webview;
    const idle = () => panel.locator(".review[aria-busy=false]").waitFor();
    const rows = () => panel.locator("main").innerText();
    const press = async (...keys: string[]) => {
      for (const key of keys) await keyboard.press(key);
      await idle();
    };
    const steps = () => new Set(existsSync(join(folder, LOG)) ? onDisk(LOG).match(/"step":"\w+"/g) : []).size;
    /** An Enter that comes too soon after a page is turned down, so it is pressed until it counts. */
    const confirm = async (before = steps()) =>
      expect.poll(async () => (await press("Enter"), steps()), { interval: 1000 }).toBeGreaterThan(before);
    const search = async (text: string) => {
      await press("/", "ControlOrMeta+a");
      await keyboard.insertText(text);
      await press("Enter");
      await panel.locator(".card .outer", { hasText: text }).first().waitFor();
    };

    // Keys take effect in the order typed, however fast.
    await expect.poll(() => editor.decorationLabels()).toContainEqual(expect.stringMatching(/^LOC\?/));
    for (const key of ["Alt+n", "Alt+a", "Alt+n", "Alt+x"]) await keyboard.press(key);
    await expect.poll(steps).toBe(2);
    // A type that matches comes before a new one.
    await keyboard.press("Alt+m");
    await editor.quickRow("LOC").waitFor();
    await editor.quickInput.fill("LO");
    await editor.quickRow("new type").waitFor();
    expect(await editor.page.locator(".quick-input-list .monaco-list-row.focused").innerText()).toMatch(/^LOC/);
    await keyboard.press("Escape");

    await editor.runCommand("View: Close All Editors");
    await editor.page.locator(".tab").waitFor({ state: "detached" });
    await editor.runCommand("Nestling: Review the corpus");
    await panel.locator(".progress").waitFor();
    await expect.poll(() => panel.locator("body").evaluate(() => document.hasFocus())).toBe(true);
    // The focus can leave a new panel for a moment, and a key with it.
    await expect.poll(async () => (await press("a"), rows())).toContain("✓ yes");
    await confirm();
    expect(onDisk("conll/train.conll").includes("|B-LOC\n")).toBe(true);

    // A correction outlives a reload of the window.
    await press("ArrowDown", "Space");
    const corrected = await rows();
    await editor.screenshot("review-light");
    await editor.reload();
    await editor.runCommand("View: Close All Editors");
    await editor.runCommand("Nestling: Review the corpus");
    await expect.poll(rows).toBe(corrected);
    // It outlives a look at the history too, and a double click leaves the keys working.
    await panel.getByRole("button", { name: "History" }).click();
    await panel.getByRole("button", { name: "Queue" }).dblclick();
    await expect.poll(rows).toBe(corrected);
    await press("Space");
    expect(await rows()).not.toBe(corrected);
    await press("Space");

    // A card is corrected by keyboard, and by dragging over words.
    await panel.locator("h2").click();
    await search("München");
    // With no words selected, a type's letters still are no commands: its U would undo.
    const before = steps();
    await keyboard.type("tproduct");
    await press("Shift+Enter");
    await panel.getByText("Select some words first").waitFor();
    expect(steps()).toBe(before);
    await press("ArrowRight");
    const unlabelled = await rows();
    await panel.getByRole("button", { name: "by name" }).click();
    await panel.locator(".by-name button", { hasText: "PER" }).click();
    await expect.poll(rows).not.toBe(unlabelled);
    await press("Delete");
    await keyboard.type("tor");
    await editor.screenshot("review-type");
    await press("Enter");
    await panel
      .locator(".word", { hasText: "Landeshauptstadt" })
      .dragTo(panel.locator(".word", { hasText: "München" }));
    await panel.locator(".card .types button", { hasText: "LOC" }).click();
    await confirm();
    expect(onDisk("names.conll")).toMatch(
      /Ausschuss B-ORG\|B-ORG\n[^]*Landeshauptstadt I-ORG\|B-LOC\nMünchen I-ORG\|I-LOC/,
    );
    for (const theme of ["light", "dark"] as const) {
      if (theme === "dark") await editor.setTheme(theme);
      for (const [name, text] of Object.entries({ german: "München", russian: "Федерации", arabic: "جدة" })) {
        await panel.locator("h2").click();
        await search(text);
        await editor.screenshot(`review-${name}-${theme}`);
      }
    }

    await panel.getByRole("button", { name: "Measure", exact: true }).click();
    await panel.locator(".blind").first().waitFor();
    await confirm();
    await panel.getByText(/F1 \d+ \(\d+ to \d+\) from \d+ blind cards/).waitFor();
    await editor.screenshot("review-dark");

    await panel.getByRole("button", { name: "History" }).click();
    await panel.getByRole("button", { name: "Take back" }).first().waitFor();
    await editor.screenshot("review-history");
    await panel.getByRole("button", { name: "Release" }).click();
    await panel.getByRole("button", { name: "Write the release" }).click();
    await panel.getByText(/Wrote .* sentences of train/).waitFor();
    expect(onDisk("release/README.md")).toContain("| F1 |");

    await panel.getByRole("button", { name: "Queue" }).click();
    await press(..."uuuuuu");
    await panel.getByText("There is no decision to undo.").waitFor();
    expect(corpusBytes(folder)).toMatchObject(original);
  },
);

editorTest(
  "a corpus that is too large for VS Code to share is explained, whatever its name, and can be reviewed",
  async () => {
    const padding = JSON.stringify({ text: "Rain fell", label: [], note: "x".repeat(2 ** 20) });
    const labelled = [
      { text: "Bank of Norway", label: [[0, 14, "ORG"]] },
      { text: "Norway votes", label: [[0, 6, "LOC"]] },
    ];
    const lines = [...labelled.map((line) => JSON.stringify(line)), ...Array(51).fill(padding)];
    const editor = await openEditor(folderWith({ "news.txt": `${lines.join("\n")}\n` }), {
      file: "news.txt",
      settings: { "workbench.editorLargeFileConfirmation": 100 },
    });
    await editor.runCommand("Notifications: Show Notifications");
    await editor.notification("news.txt is over 50 MB").getByRole("button", { name: "Review the corpus" }).click();
    await editor.webview.locator(".question", { hasText: "Norway" }).first().waitFor();
  },
);
