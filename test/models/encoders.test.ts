import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TransformerEncoder } from "../../server/src/models/encoders/transformer";
import { Forward } from "../../server/src/models/forward";
import { Pass } from "../../server/src/models/pass";
import { openEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { hubConfigSchema } from "../../server/src/models/pretrained/families";
import { row } from "../../server/src/models/tableRows";
import { cpu, gpuTest, webGpu } from "../support/devices";
import { folderWith } from "../support/folder";
import { fixture, tinyModel } from "./tinyModels";

const { sentences, encoders } = JSON.parse(readFileSync(fixture("reference.json"), "utf8"));
const [hubNames, families] = [true, false].map((hub) =>
  Object.keys(encoders).filter((name) => name.includes("/") === hub),
);

/** NESTLING_TEST_HUB is `all`, or names the hub models to download. */
const wanted = (name) =>
  ["all", name].some((choice) => (process.env.NESTLING_TEST_HUB ?? "").split(",").includes(choice));

async function checkAgainstTransformers(name, location, hardware) {
  const pretrained = await openEncoder(location);
  const { pieces, stride, states } = encoders[name];
  expect(sentences.flat().map((word) => pretrained.wordPieces.of(word))).toEqual(pieces);

  const encoder = new TransformerEncoder({ name, config: pretrained.config, dropout: 0.1 }, pretrained.wordPieces);
  const words = (pass) => encoder.words(pass).at(-1).add(countWords(pass));
  const survey = new Pass();
  words(survey);
  const weights = new Map([...survey.parameters].map(([key, { shape }]) => [key, pretrained.tensor(key, shape)]));
  const forward = await Forward.compile(words, weights, hardware);
  const result = await forward.run({ sentences, spans: [] });
  await forward.dispose();

  const errors = states.flatMap((state, word) => state.map((x, i) => Math.abs(x - row(result, word)[i * stride])));
  expect(Math.max(...errors)).toBeLessThan(1e-4);
}

/** Zeros, whose only job is to tell the graph how many words there are. */
const countWords = (pass) => pass.column("count", "words", (batch) => batch.sentences.flat().map(() => 0));

test.each(families)("a tiny %s has the pieces and states that transformers gives it", (family) =>
  checkAgainstTransformers(family, fixture(family), cpu),
);

gpuTest("the same holds on WebGPU", () => checkAgainstTransformers("bert", fixture("bert"), webGpu()));

test("an encoder with another tokenizer is another encoder, whose cached features do not apply", async () => {
  const folder = folderWith();
  cpSync(fixture("bert"), folder, { recursive: true });
  const identity = async () => (await openEncoder(folder)).identity;
  const before = await identity();
  expect(await identity()).toBe(before);
  appendFileSync(join(folder, "tokenizer.json"), "\n");
  expect(await identity()).not.toBe(before);
});

test.each(["deberta", "modernbert"])(
  "the top layers of %s train no weight that its frozen ones use",
  async (encoder) => {
    const { model } = await tinyModel({ encoder, head: "dspert", topLayers: 1 });
    const [frozen, trained] = [new Pass(), new Pass({ frozenIsCached: true })];
    model.transformer.frozenPart(frozen);
    model.scores(trained);
    expect([...frozen.parameters.keys()].filter((name) => trained.parameters.has(name))).toEqual([]);
  },
);

test.each([
  [
    "a pickle that would run a program",
    "old-bert/pytorch_model.bin",
    (bytes) => Buffer.concat([bytes.subarray(0, 15), Buffer.from("cos\nsystem\n(S'true'\ntR.")]),
    /holds a os\.system, and not only tensors\. Replace/,
  ],
  [
    "an old checkpoint cut short",
    "old-bert/pytorch_model.bin",
    (bytes) => bytes.subarray(0, -100),
    /pytorch_model\.bin cannot be read: it is cut short/,
  ],
  [
    "a zipped one cut short",
    "deberta/pytorch_model.bin",
    (bytes) => bytes.subarray(0, -100),
    /pytorch_model\.bin cannot be read: .*truncated\. Replace/,
  ],
  ["a vocabulary of another kind", "old-bert/vocab.txt", () => "<s>\n", /vocab\.txt cannot be read: it has no \[CLS\]/],
  ["no tokenizer", "deberta/spm.model", undefined, /lacks a tokenizer \(tokenizer\.json, or vocab\.txt/],
  [
    "a missing shard",
    "sharded-roberta/model-00002-of-00002.safetensors",
    undefined,
    /lacks weights .*all of its shards/,
  ],
  [
    "a shard outside the folder",
    "sharded-roberta/model.safetensors.index.json",
    () => '{"weight_map":{"a":"../b"}}',
    /index\.json cannot be read: see its "weight_map\.a"/,
  ],
])("%s is refused", async (_, file, damage, message) => {
  const [folder, [encoder, name]] = [folderWith(), file.split("/")];
  cpSync(fixture(encoder), folder, { recursive: true });
  if (damage) writeFileSync(join(folder, name), damage(readFileSync(join(folder, name))));
  else rmSync(join(folder, name));
  await expect(openEncoder(folder)).rejects.toThrow(message);
});

test("ModernBERT's configuration reads the same as transformers 4 wrote it", async () => {
  const { layer_types, rope_parameters, ...older } = JSON.parse(
    readFileSync(fixture("modernbert/config.json"), "utf8"),
  );
  expect([layer_types, rope_parameters]).not.toContain(undefined);
  expect(hubConfigSchema.parse(older)).toEqual((await openEncoder(fixture("modernbert"))).config);
});

for (const name of hubNames) {
  test.skipIf(!wanted(name))(`${name} has the pieces and states that transformers gives it`, () =>
    checkAgainstTransformers(name, name, cpu),
  );
}
