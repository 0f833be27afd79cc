import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cancelRun, enqueueRuns, followRun } from "../../server/src/runs/control";
import { createRun, deleteRun, listRuns, readRun } from "../../server/src/runs/store";
import { folderWith } from "../support/folder";
import { tinyCorpus } from "../support/tinyCorpus";

const ended = async (directory: string) => (await followRun(directory, () => {})).state;

function nicenessOfTrainer(directory: string) {
  const processes = execFileSync("ps", ["-Aww", "-o", "nice=,args="], { encoding: "utf8" }).split("\n");
  return parseInt(processes.find((line) => line.includes(" train ") && line.includes(directory)));
}

test("queued runs train one at a time, and either a waiting or a training one can be cancelled", async () => {
  const root = folderWith(tinyCorpus);
  const request = { train: [join(root, "train.conll")], device: "cpu", threads: 1 };
  const [endless, dropped, last] = Object.entries({ endless: 100_000, dropped: 1, last: 1 }).map(
    ([name, epochs]) => createRun(join(root, "runs", name), { ...request, epochs }).directory,
  );
  onTestFinished(() => existsSync(endless) && cancelRun(endless));
  enqueueRuns([endless, dropped]);
  await vi.waitUntil(() => readRun(endless).events.some(({ kind }) => kind === "progress"), { timeout: 120_000 });
  // The editor comes first.
  if (process.platform !== "win32") expect(nicenessOfTrainer(endless)).toBeGreaterThanOrEqual(10);
  enqueueRuns([last]);
  expect(() => deleteRun(endless)).toThrow("Cancel it before you delete it");

  cancelRun(dropped);
  expect(await ended(dropped)).toBe("cancelled");
  expect(listRuns(join(root, "runs")).map(({ state }) => state)).toEqual(["running", "cancelled", "queued"]);

  cancelRun(endless);
  expect([await ended(endless), await ended(last)]).toEqual(["cancelled", "finished"]);
  enqueueRuns([dropped, last]);
  expect(await ended(dropped)).toBe("finished");
  deleteRun(endless);
  expect(existsSync(endless)).toBe(false);
});

test("a sweep whose folders' names would not fit on a command line is queued whole", async () => {
  const root = folderWith(tinyCorpus);
  const request = { train: [join(root, "train.conll")], device: "cpu", threads: 1, epochs: 100_000 };
  const folder = join(root, "runs", ...["a", "b", "c"].map((letter) => letter.repeat(240)));
  // A command line holds 32 kB on Windows, and an argument 128 kB on Linux.
  const length = process.platform === "win32" ? 45 : 200;
  const runs = Array.from({ length }, (_, seed) => createRun(join(folder, `seed-${seed}`), request).directory);
  enqueueRuns(runs);
  runs.forEach(cancelRun);
  expect(new Set(await Promise.all(runs.map(ended)))).toEqual(new Set(["cancelled"]));
});

test("an unreadable run is reported by name, and the others are still listed", () => {
  const root = folderWith({ ...tinyCorpus, "runs/broken/run.json": "{" });
  createRun(join(root, "runs/sweep/good"), { train: [join(root, "train.conll")] });
  const errors = [];
  expect(listRuns(join(root, "runs"), (error) => errors.push(error.message)).map(({ name }) => name)).toEqual(["good"]);
  expect(errors).toEqual([expect.stringContaining(join("broken", "run.json"))]);
});
