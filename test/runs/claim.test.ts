import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimRun } from "../../server/src/runs/claim";
import { createRun, deleteRun, readRun } from "../../server/src/runs/store";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";

const ago = (seconds) => new Date(Date.now() - 1000 * seconds);

/** A run that some machine is training, as this one sees it. The times are in seconds ago. */
function runSeen({ host, logged, renewed = undefined }) {
  const root = folderWith(tinyCorpus);
  const { directory } = createRun(join(root, "run"), { train: [join(root, "train.conll")] });
  const events = [{ kind: "queued", host }, { kind: "preparing" }];
  const lines = events.map((event) => JSON.stringify({ time: ago(logged), ...event }) + "\n");
  writeFileSync(join(directory, "events.jsonl"), lines.join(""));
  if (renewed) {
    mkdirSync(join(directory, "active.lock"));
    utimesSync(join(directory, "active.lock"), ago(renewed), ago(renewed));
  }
  return directory;
}

test.each([
  ["this machine's claim lapses soon", { host: hostname(), logged: 600, renewed: 60 }, "interrupted"],
  ["another's renewal may be seen a minute late", { host: "node-7", logged: 600, renewed: 60 }, "running"],
  ["another's claim may not be seen at first", { host: "node-7", logged: 30 }, "running"],
  ["another's claim lapses in the end", { host: "node-7", logged: 600, renewed: 600 }, "interrupted"],
])("%s", (_, seen, state) => {
  expect(readRun(runSeen(seen)).state).toBe(state);
});

test("a run that another machine trains is neither deleted nor taken over", async () => {
  const directory = runSeen({ host: "node-7", logged: 600, renewed: 60 });
  expect(() => deleteRun(directory)).toThrow("is in progress");
  const claiming = claimRun(directory);
  utimesSync(join(directory, "active.lock"), ago(30), ago(30));
  await expect(claiming).rejects.toThrow("already in progress");
});
