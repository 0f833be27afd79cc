import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { sum } from "../base/collections";
import type { TransformerEncoder } from "../models/encoders/transformer";
import { Forward } from "../models/forward";
import { groupByLength, type FrozenSource } from "../models/inference";
import type { Weights } from "../models/pass";
import { Random } from "../models/random";
import { Safetensors, writeSafetensors } from "../models/safetensors";
import { allowsInt8, type Hardware } from "../runtime/session";
import { floats, type Floats } from "../tensor/values";
import { requireSpace, shortfall, type Need } from "./diskSpace";
import { evict, touch, TOUCH_MS } from "./eviction";

const SENTENCES_PER_SHARD = 200;
const BYTES_PER_NUMBER = 2;
const REMEDY = "It is only a cache: resume the run, which computes it again.";

type Words = readonly string[];

/**
 * What an encoder's frozen layers make of sentences, on disk. It is kept by sentence, in shards that are written
 * whole, so runs on overlapping data share it and an interrupted computation loses one shard at most. Its
 * numbers are bfloat16, which halves the disk space and costs far less precision than dropout does.
 */
export class FrozenCache {
  private readonly folder: string;
  /** By sentence. Only the shards that this run reads are here. */
  private readonly shards = new Map<string, Safetensors>();
  private touched = Date.now();

  /** @param identity Tells this encoder from any other. */
  constructor(
    private readonly encoder: TransformerEncoder,
    identity: string,
    private readonly hardware: Hardware,
  ) {
    const cache =
      process.env.NESTLING_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "nestling");
    // Whoever changes how layers are rounded must change this name too.
    const precision = encoder.spec.int8 && allowsInt8(hardware) ? ["int8"] : [];
    const key = digest([identity, encoder.frozenLayers, encoder.spec.mixesLayers, ...precision]);
    this.folder = join(cache, "features", key);
    mkdirSync(this.folder, { recursive: true });
  }

  /**
   * Makes room for the sentences that are missing, and computes them. `onProgress` may throw to stop it.
   * @param alsoNeeded What else the run is going to write, perhaps to the same disk.
   */
  async fill(
    sentences: readonly Words[],
    weights: Weights,
    alsoNeeded: Need,
    onProgress: (done: number, total: number) => void,
  ): Promise<void> {
    const distinct = new Map(sentences.map((words) => [digest(words), words]));
    for (const name of readdirSync(this.folder)) if (name.endsWith(".safetensors")) this.adopt(name, distinct);
    const missing = [...distinct].filter(([key]) => !this.shards.has(key)).map(([key, words]) => ({ key, words }));
    this.makeRoom(
      missing.map(({ words }) => words),
      alsoNeeded,
    );
    if (missing.length === 0) return;

    const forward = await Forward.compile((pass) => this.encoder.frozenPart(pass), weights, this.hardware);
    let shard = new Map<string, Floats>();
    let done = 0;
    // Short and long sentences come mixed, so that the share done is a share of the time.
    for (const group of new Random("features").shuffled(groupByLength(missing))) {
      const batch = { sentences: group.map(({ words }) => words), spans: [] };
      const { data, shape } = await forward.run(batch);
      let from = 0;
      this.encoder.frozenRows(batch).forEach((rows, index) => {
        shard.set(group[index]!.key, floats(data.subarray(from, (from += rows * shape[1]!)), [rows, shape[1]!]));
      });
      done += group.length;
      if (shard.size >= SENTENCES_PER_SHARD || done === missing.length) {
        this.write(shard);
        shard = new Map();
      }
      this.keepInUse();
      onProgress(done, missing.length);
    }
    await forward.dispose();
  }

  readonly read: FrozenSource = (sentences) => {
    this.keepInUse();
    const keys = sentences.map(digest);
    const sizes = keys.map((key) => this.shards.get(key)!.sizeOf(key));
    const data = new Float32Array(sum(sizes));
    let [from, width] = [0, 0];
    keys.forEach((key, index) => {
      width = this.shards.get(key)!.read(key, undefined, data.subarray(from, (from += sizes[index]!))).shape[1]!;
    });
    return floats(data, [data.length / width, width]);
  };

  private makeRoom(missing: readonly Words[], alsoNeeded: Need): void {
    const rows = sum(missing.map((words) => this.encoder.frozenRows({ sentences: [words], spans: [] })[0]!));
    const bytes = rows * this.encoder.frozenWidth * BYTES_PER_NUMBER;
    const needs = [{ folder: this.folder, bytes }, alsoNeeded];
    evict(dirname(this.folder), bytes, shortfall(this.folder, needs));
    requireSpace(needs);
  }

  /** Takes a shard into use if it has a sentence that is still wanted. */
  private adopt(name: string, wanted: ReadonlyMap<string, Words>): void {
    const path = join(this.folder, name);
    try {
      const shard = new Safetensors(path, REMEDY);
      if (!shard.names.some((key) => wanted.has(key) && !this.shards.has(key))) return;
      touch(path);
      this.index(shard.verify());
    } catch {
      // It is damaged, or another run has just evicted it. Either way its sentences are computed again.
      rmSync(path, { force: true });
    }
  }

  private write(shard: ReadonlyMap<string, Floats>): void {
    const path = join(this.folder, `${digest([...shard.keys()])}.safetensors`);
    writeSafetensors(path, shard, {}, "BF16");
    this.index(new Safetensors(path, REMEDY));
  }

  private index(shard: Safetensors): void {
    for (const key of shard.names) this.shards.set(key, shard);
  }

  private keepInUse(): void {
    if (Date.now() - this.touched < TOUCH_MS) return;
    this.touched = Date.now();
    for (const { path } of new Set(this.shards.values())) touch(path);
  }
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}
