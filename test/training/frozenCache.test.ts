import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { FrozenCache } from "../../server/src/training/frozenCache";
import { tinyModel } from "../models/tinyModels";
import { cpu } from "../support/devices";
import { folderWith } from "../support/folder";

vi.mock("node:fs", { spy: true });
afterEach(() => void (vi.unstubAllEnvs(), vi.resetAllMocks(), vi.useRealTimers()));

const HOUR = 3_600_000;

async function emptyCache() {
  const folder = folderWith();
  vi.stubEnv("NESTLING_CACHE", folder);
  const { model, weights } = await tinyModel({ encoder: "bert", head: "biaffine", topLayers: 0 });
  const shards = () => fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".safetensors"));
  const paths = () => shards().map((name) => join(folder, name));
  return {
    paths,
    bytes: () => paths().reduce((total, path) => total + fs.statSync(path).size, 0),
    letAnHourPass() {
      for (const path of paths()) fs.utimesSync(path, new Date(), new Date(fs.statSync(path).mtimeMs - HOUR));
    },
    /** A run on one sentence, which makes one shard. */
    async run(word, ownBytes = 0) {
      const cache = new FrozenCache(model.transformer, "tiny", cpu);
      const [sentences, onProgress] = [[Array(20).fill(word)], vi.fn()];
      await cache.fill(sentences, weights, { folder, bytes: ownBytes }, onProgress);
      return { computed: onProgress.mock.calls.length > 0, read: () => cache.read(sentences) };
    },
  };
}

test("over its limit, the cache drops what has gone unused the longest", async () => {
  const { run, bytes, letAnHourPass } = await emptyCache();
  for (const word of ["a", "b", "a"]) await run(word).then(letAnHourPass);
  const limit = bytes();
  vi.stubEnv("NESTLING_CACHE_GB", String(limit / 1e9));
  await run("c");
  expect(bytes()).toBeLessThanOrEqual(limit);
  expect([(await run("a")).computed, (await run("b")).computed]).toEqual([false, true]);
});

test("what a run still reads is never evicted", async () => {
  const { run, letAnHourPass } = await emptyCache();
  vi.stubEnv("NESTLING_CACHE_GB", "0");
  const long = await run("a");
  letAnHourPass();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60_000 });
  const features = long.read();
  await run("b");
  expect(long.read()).toEqual(features);
});

test("a disk without room for the features and the run's own files is emptied of old ones, and else refused", async () => {
  const { run, paths, letAnHourPass } = await emptyCache();
  await run("a").then(letAnHourPass);
  vi.mocked(fs.statfsSync).mockReturnValue({ blocks: 1e9, bsize: 1, bavail: 5e6 });
  await expect(run("b", 7e6)).rejects.toThrow(/has 3 MB too little free space for this run\. Free that much/);
  expect(paths()).toEqual([]);
});

test("a damaged shard is computed again", async () => {
  const { run, paths } = await emptyCache();
  const features = (await run("a")).read();
  const bytes = fs.readFileSync(paths()[0]);
  fs.writeFileSync(paths()[0], bytes.fill(0, bytes.length - 64));
  expect((await run("a")).read()).toEqual(features);
});
