import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { alignColumns, percent } from "../../server/src/cli/columns";
import { flatten, type LabelledSentence } from "../../server/src/corpus/document";
import type { Entity } from "../../server/src/corpus/span";
import { Inference } from "../../server/src/models/inference";
import { loadModel } from "../../server/src/models/modelFolder";
import { decoderOf } from "../../server/src/runs/ranking";
import { readEvents } from "../../server/src/runs/events";
import { scoreNested } from "../../server/src/scoring/nested";
import { readSentences } from "../goldCorpus";
import { runSide, type Setting } from "./job";

const MILESTONES = [0.6, 0.65, 0.7, 0.75];

export type Splits = Record<"train" | "dev" | "test", string>;

interface Contest {
  /** F1 on the dev set's outermost entities, by the time trained. */
  readonly curve: readonly { readonly seconds: number; readonly f1: number }[];
  /** The best model's entities in each test sentence, and the time it took to find them. */
  readonly entities: Entity[][];
  readonly seconds: number;
}

/** @param minutes How long spaCy may train. */
export async function compareWithSpacy(splits: Splits, minutes: number, setting: Setting): Promise<string> {
  const train = (await readSentences(splits.train)).map(flatten);
  const dev = (await readSentences(splits.dev)).map(flatten);
  const test = await readSentences(splits.test);
  const contests = {
    Nestling: await nestling(splits, test, setting),
    spaCy: runSide<Contest>("spacy", { train, dev, test, seconds: 60 * minutes }, setting),
  };
  const rows = Object.entries(contests).map(([name, { curve, entities, seconds }]) => {
    const scores = scoreNested(
      test.map((sentence, index) => ({ gold: sentence.entities, predicted: entities[index]! })),
    );
    return [
      name,
      ...MILESTONES.map((least) => curve.find(({ f1 }) => f1 >= least)?.seconds.toFixed(0) ?? "never"),
      curve.at(-1)!.seconds.toFixed(0),
      Math.round(test.flatMap(({ tokens }) => tokens).length / seconds),
      percent(scores.out.f1),
    ];
  });
  const milestones = MILESTONES.map((f1) => `s to ${100 * f1}`);
  return alignColumns([["", ...milestones, "s in all", "Words/s", "Out F1"], ...rows]);
}

async function nestling({ train, dev }: Splits, test: readonly LabelledSentence[], setting: Setting): Promise<Contest> {
  const out = join(setting.scratch, "run");
  const options = [
    "--train",
    train,
    "--dev",
    dev,
    "--out",
    out,
    "--device",
    "cpu",
    "--threads",
    String(setting.threads),
  ];
  execFileSync(process.execPath, [join(__dirname, "cli.js"), "train", ...options], { stdio: "ignore" });
  const events = readEvents(out);
  const started = Date.parse(events.find(({ kind }) => kind === "started")!.time);
  const curve = events.flatMap((event) =>
    event.kind === "epoch" ? [{ seconds: (Date.parse(event.time) - started) / 1000, f1: event.devF1 }] : [],
  );

  const [{ model, weights }, decode] = [loadModel(out), decoderOf(out)];
  const inference = await Inference.create(model, weights, { device: "cpu", threads: setting.threads });
  // spaCy is warm from scoring the dev set.
  await inference.candidates((await readSentences(dev)).map(({ tokens }) => tokens));
  const start = performance.now();
  const candidates = await inference.candidates(test.map(({ tokens }) => tokens));
  const entities = candidates.map((found, index) => decode(test[index]!.tokens, found));
  return { curve, entities, seconds: (performance.now() - start) / 1000 };
}
