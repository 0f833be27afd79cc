// The fixture was written by the release that had format version 1, in /tmp/project, and its weights were left out.
// Never regenerate it.
import { cpSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRun, readScored } from "../../server/src/runs/store";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { corpusBytes, openProject } from "../support/project";

function released() {
  const folder = folderWith();
  cpSync(new URL("fixtures/released", import.meta.url), folder, { recursive: true });
  renameSync(join(folder, "dot-nestling"), join(folder, ".nestling"));
  return folder;
}

test("its accepts, rejections, take-backs and audit answers all stand", async () => {
  const folder = released();
  const { labels, find, suggestions, project, next, review } = await openProject(folder);
  expect(project.problems).toEqual([]);
  expect(find("Norway lends").labels.decisions).toMatchObject([{ verdict: "accept", text: "Norway" }]);
  expect([find("Oslo Post").labels.rejected.length, find("Radio Oslo").labels.rejected.length]).toEqual([1, 0]);
  expect(suggestions("Oslo Post")).toEqual([]);
  expect(labels("Opera")).toEqual(["ORG Oslo Opera", "LOC Oslo"]);
  expect(review.status()).toMatchObject({ blindAnswers: 1, heldOut: { complete: 1 } });
  // What was drawn and never answered is asked first.
  expect(next({ mode: "blind" }).examples[0].sentence.tokens[0]).toBe("Bergen");
  const { stdout } = await nestling(["stats", "news", "--json"], { cwd: folder });
  expect(JSON.parse(stdout).nested).toBe(1);
});

test("its steps are undone from the log alone, by whoever has the login that they carry", async () => {
  const folder = released();
  const log = readFileSync(join(folder, ".nestling", "decisions.jsonl"), "utf8");
  const { undo } = await openProject(folder, { author: JSON.parse(log.split("\n")[0]).author });
  while (await undo());
  expect(Object.values(corpusBytes(folder)).join()).not.toMatch(/\|B-LOC|T4/);
});

test("its run finds its files where the project is now, and its saved report names no folder of this machine", async () => {
  const folder = released();
  const run = join(folder, ".nestling", "runs", "first");
  expect([readRun(run).settings.train, readScored(run)[0].path]).toEqual([
    [join(folder, "train.conll")],
    join(folder, "test.conll"),
  ]);
  expect(await nestling(["report", run, "--no-projection", "--out", "report.html"], { cwd: folder })).toMatchObject({
    status: 0,
  });
  const page = readFileSync(join(folder, "report.html"), "utf8");
  expect(page).toContain('"path":"test.conll"');
  expect([folder, "/tmp/project"].filter((path) => page.includes(path))).toEqual([]);
});
