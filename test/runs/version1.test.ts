// The fixtures are runs in format version 1, of a model with a few units a layer. Never regenerate them.
import { createHash } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { readRun } from "../../server/src/runs/store";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";

function storedRuns() {
  const folder = folderWith();
  cpSync(new URL("fixtures", import.meta.url), folder, { recursive: true });
  return { folder, run: (...args: string[]) => nestling(args, { cwd: folder }) };
}

test("a finished run still predicts what it scored", async () => {
  const { folder, run } = storedRuns();
  const { stdout } = await run(
    "predict",
    "corpus.conll",
    "--model",
    "finished",
    "--decode",
    "paper",
    "--device",
    "cpu",
  );
  writeFileSync(join(folder, "out.jsonl"), stdout);
  const scores = JSON.parse((await run("evaluate", "--gold", "corpus.conll", "--pred", "out.jsonl", "--json")).stdout);
  expect(scores.overall).toMatchObject({ correct: 6, predicted: 8, gold: 11 });
  expect(scores).toMatchObject(readRun(join(folder, "finished")).metrics.scores.paper);
});

test("a cancelled run still resumes from its checkpoint", async () => {
  const { folder, run } = storedRuns();
  expect(await run("train", "--resume", "--out", "cancelled")).toMatchObject({ status: 0 });
  const { state, events } = readRun(join(folder, "cancelled"));
  const epochs = events.flatMap(({ kind, epoch }) => (kind === "epoch" ? epoch : []));
  expect([state, epochs]).toEqual(["finished", Array.from({ length: 25 }, (_, index) => index + 1)]);
});

test("a finished run still gives a report, whose page keeps the corpus's markup as text and loads nothing", async () => {
  const { folder, run } = storedRuns();
  expect(await run("report", "finished", "--out", "report.html")).toMatchObject({ status: 0 });
  const { document } = parseHTML(readFileSync(join(folder, "report.html"), "utf8"));
  const [data, script, ...others] = document.querySelectorAll("script");
  expect([...others, ...document.querySelectorAll("img, [src], [href]")]).toEqual([]);
  expect(data.textContent).not.toContain("<");

  const { reports, projections } = JSON.parse(data.textContent);
  const [study] = reports.find(({ decoding }) => decoding === "paper").studies;
  expect(study.configurations[0].scores.overall.correct).toBe(6);
  expect(study.errors.sentences.at(-1).tokens).toContain("</script><img/src=x/onerror=alert(1)>");
  expect(Object.values(projections)[0].length).toBeGreaterThan(10);

  const policy = document.querySelector('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  const hash = createHash("sha256").update(script.textContent).digest("base64");
  expect(policy.split("; ")).toEqual(expect.arrayContaining(["default-src 'none'", `script-src 'sha256-${hash}'`]));
});
