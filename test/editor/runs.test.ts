import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";
import { editorTest, openEditor } from "./harness";

const MARKUP = "<img/src=x/onerror=alert(1)>";
const GAMMAS = [0, 1];

/** Names that no model can know, so that they show up among its errors. */
const hostile = `The O\n${MARKUP} B-ORG|B-EVT\n=1+1 I-ORG|B-EVT\n</script> I-ORG\nmet O\n`;

editorTest("a sweep launched from the panel outlives a reload, and its charts hold `evaluate`'s scores", async () => {
  const sample = (split: string) => readFileSync(`examples/conll/${split}.conll`, "utf8");
  const folder = folderWith({
    "train.conll": sample("train"),
    "dev.conll": sample("dev"),
    "test.conll": `${sample("test")}\n${hostile}`,
  });
  const editor = await openEditor(folder, {
    settings: { "nestling.device": "cpu", "nestling.threads": 1 },
  });
  const { page } = editor;
  const panel = editor.webview;
  const button = (name: string) => panel.getByRole("button", { name }).first();
  const field = (name: string) => panel.getByRole("textbox", { name });
  const violations = [];
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && violations.push(message.text()));

  await editor.runCommand("Nestling: Launch runs or a γ sweep");
  await panel.getByRole("combobox", { name: "Scheme" }).press("End");
  await field("Values of γ").fill("0, 7");
  await panel.getByRole("alert").filter({ hasText: "from 0 to 1" }).waitFor();
  await field("Values of γ").fill(GAMMAS.join(", "));
  await field("Epochs").fill("10");
  await panel.locator(".plan", { hasText: /2 runs, about .*no download.*γ = 0, 1\. 10 epochs/ }).waitFor();
  await button("Start training").press("Enter");
  await panel.locator(".sweep").waitFor();

  await editor.reload();
  await editor.runCommand("Nestling: Show runs");
  await panel.locator(".sweep", { hasText: "2 of 2 finished" }).waitFor({ timeout: 150_000 });
  await button("Report on sweep-1").press("Enter");
  const chart = panel.locator('svg[aria-label="Within scores against γ"]');
  await chart.waitFor();
  const drawn = await chart.locator('[aria-label^="γ = "]').evaluateAll((dots) => dots.map((dot) => dot.ariaLabel));

  const run = async (...args: string[]) => (await nestling(args, { cwd: folder })).stdout;
  const expected = [];
  for (const gamma of GAMMAS) {
    const model = `.nestling/runs/sweep-1/gamma-${gamma}-seed-1`;
    writeFileSync(join(folder, "out.jsonl"), await run("predict", "test.conll", "--model", model, "--device", "cpu"));
    const { within } = JSON.parse(await run("evaluate", "--gold", "test.conll", "--pred", "out.jsonl", "--json"));
    if (gamma === 0) expect(within.f1).toBeGreaterThan(0);
    const measures = { Precision: within.precision, Recall: within.recall, F1: within.f1 };
    expected.push(
      ...Object.entries(measures).map(([name, share]) => `γ = ${gamma}: ${name} ${(100 * share).toFixed(1)}`),
    );
  }
  expect(drawn.sort()).toEqual(expected.sort());

  // The corpus's text stays text in a chart's hover.
  await button("Project the spans").press("Enter");
  const tips = await panel.locator('svg[aria-label^="Within spans"]').evaluate(async (svg) => {
    const tips = [];
    // The entities of type EVT are drawn in the first colour.
    for (const dot of svg.querySelectorAll('[aria-label="dot"][fill="var(--series-0)"] > *')) {
      const { x, y, width, height } = dot.getBoundingClientRect();
      const place = { clientX: x + width / 2, clientY: y + height / 2 };
      svg.dispatchEvent(new PointerEvent("pointermove", { pointerType: "mouse", ...place }));
      await new Promise(requestAnimationFrame);
      tips.push(svg.querySelector('[aria-label="tip"]').textContent);
    }
    return tips;
  });
  expect(tips).toContainEqual(expect.stringContaining(MARKUP));

  // So it does among the errors, and an error is a key from its place in the file.
  const group = panel.locator(".error-group.missed", { hasText: "=1+1" }).first();
  await group.locator("summary").press("Enter");
  const mistake = group.locator("li", { hasText: MARKUP }).first();
  await mistake.getByRole("button").press("Enter");
  await page.locator(".editor-instance .view-line", { hasText: "onerror" }).waitFor();
  expect(await panel.locator("img").count()).toBe(0);
  expect(violations).toEqual([]);

  // The policy refuses a script that is not ours.
  const ran = await panel.locator("body").evaluate((body) => {
    body.append(Object.assign(document.createElement("script"), { text: "window.intruded = true" }));
    return "intruded" in window;
  });
  expect(ran).toBe(false);
});

editorTest(
  "a palette run that is cancelled and resumed says how it ended, and is not active if it learnt nothing",
  async () => {
    const folder = folderWith({ "train.conll": tinyCorpus["train.conll"], "dev.conll": "Easter B-EVT\ncame O\n" });
    const editor = await openEditor(folder, { settings: { "nestling.device": "cpu", "nestling.threads": 1 } });
    await editor.runCommand("Nestling: Train nested-from-flat");
    await editor.quickRow("train.conll").click();
    await editor.quickRow("builtin").click();
    await editor.notification("Training:").getByRole("button", { name: "Cancel" }).click();
    await editor.notification("was cancelled").getByRole("button", { name: "Show runs" }).click();
    await editor.webview.getByRole("button", { name: "Resume: builtin-1" }).press("Enter");
    await editor.notification(/has learnt nothing.*It is not the active model/).waitFor({ timeout: 150_000 });
    expect(existsSync(join(folder, "nestling.json"))).toBe(false);
  },
);
