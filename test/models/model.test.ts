import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { startsOf } from "../../server/src/models/batch";
import { TransformerEncoder } from "../../server/src/models/encoders/transformer";
import { Forward } from "../../server/src/models/forward";
import { Inference } from "../../server/src/models/inference";
import { biLstm } from "../../server/src/models/layers/biLstm";
import { dropout } from "../../server/src/models/layers/dropout";
import { Sequences } from "../../server/src/models/layers/sequences";
import { Model } from "../../server/src/models/model";
import { Pass } from "../../server/src/models/pass";
import { Random } from "../../server/src/models/random";
import { row } from "../../server/src/models/tableRows";
import { spansOf, windowsOf } from "../../server/src/models/windows";
import { Session } from "../../server/src/runtime/session";
import { presets } from "../../server/src/runs/presets";
import { floats, sizeOf } from "../../server/src/tensor/values";
import { newModel } from "../../server/src/training/newModel";
import { cpu, expectAllOnGpu, gpuTest, profiled, shareShadersBetweenTests, webGpu } from "../support/devices";
import { combinations, positional, sentences, tinyModel } from "./tinyModels";

shareShadersBetweenTests();

const texts = sentences.map(({ tokens }) => tokens);

async function probabilities({ model, weights }, batch, hardware = cpu) {
  const inference = await Inference.create(model, weights, hardware);
  const candidates = await inference.candidates(batch);
  await inference.dispose();
  return candidates.map((found) => found.map(({ probability }) => probability));
}

const closeTo = (rows) => rows.map((values) => values.map((value) => expect.closeTo(value, 4)));

describe.each(combinations)("$head on $encoder", (choice) => {
  test("a sentence scores the same alone as beside longer and shorter ones", async () => {
    const tiny = await tinyModel(choice);
    const together = await probabilities(tiny, texts);
    expect(together.flat().length).toBeGreaterThan(tiny.model.isTagger ? 2 : 40);
    for (const [index, text] of texts.entries()) {
      expect(await probabilities(tiny, [text])).toEqual(closeTo([together[index]]));
    }
  });
});

gpuTest.each([...combinations, ...positional])(
  "WebGPU predicts as the CPU, all on the device: $head on $encoder",
  async (choice) => {
    const tiny = await tinyModel(choice);
    const { result, nodes } = await profiled(() => probabilities(tiny, texts, webGpu()));
    expectAllOnGpu(nodes);
    expect(result).toEqual(closeTo(await probabilities(tiny, texts)));
  },
);

test("types outside the target tagset are left out of the candidates, and the rest are unchanged", async () => {
  const { model, weights } = await tinyModel({ encoder: "builtin", head: "biaffine" });
  const found = async (targetTypes) => {
    const inference = await Inference.create(new Model({ ...model.architecture, targetTypes }), weights, cpu);
    return (await inference.candidates(texts)).flat();
  };
  const all = await found(undefined);
  expect(new Set(all.map(({ type }) => type))).toEqual(new Set(["LOC", "ORG"]));
  expect(await found(["LOC"])).toEqual(all.filter(({ type }) => type === "LOC"));
});

test("the biaffine head computes its formula", async () => {
  const { model, weights } = await tinyModel({ encoder: "builtin", head: "biaffine" });
  const batch = { sentences: texts, spans: [{ sentence: 2, start: 1, end: 3 }] };
  const run = async (part) =>
    row(await (await Forward.compile((pass) => model.scores(pass)[part], weights, cpu)).run(batch), 0);
  const [z, logits] = [await run("z"), await run("logits")];
  const [U, V] = [weights.get("head.U").data, weights.get("head.V")];

  for (const [c, logit] of logits.entries()) {
    let expected = z.reduce((sum, value, i) => sum + value * row(V, c)[i], 0);
    for (let i = 0; i < 4; i++) for (let j = 0; j < 4; j++) expected += z[i] * U[c * 16 + i * 4 + j] * z[4 + j];
    expect(logit).toBeCloseTo(expected, 5);
  }
});

test("SpERT's span vector is the maximum of its words'", async () => {
  const { model, weights } = await tinyModel({ encoder: "builtin", head: "spert" });
  const spans = [
    [1, 4],
    [1, 2],
    [2, 3],
    [3, 4],
  ].map(([start, end]) => ({ sentence: 2, start, end }));
  const z = await (
    await Forward.compile((pass) => model.scores(pass).z, weights, cpu)
  ).run({ sentences: texts, spans });
  const h = (index) => [...row(z, index).slice(0, 8)];
  expect(h(0)).toEqual(h(1).map((value, i) => Math.max(value, h(2)[i], h(3)[i])));
});

test("a mix of layers starts as their mean at each word's first piece", async () => {
  const { model, weights } = await tinyModel({ encoder: "bert", head: "crf", topLayers: 0, mixesLayers: true });
  const { spec, wordPieces } = model.transformer;
  const words = ["Norway", "raised", "Zürich"];
  const compute = async (formula) =>
    (await Forward.compile(formula, weights, cpu)).run({ sentences: [words], spans: [] });
  const whole = new TransformerEncoder({ ...spec, topLayers: undefined, mixesLayers: false }, wordPieces);
  const mixed = await compute((pass) =>
    model.transformer.words(pass)[0].add(pass.column("zeros", "words", () => [0, 0, 0])),
  );
  const sums = await compute((pass) =>
    whole
      .states(pass)
      .slice(1)
      .reduce((a, b) => a.add(b)),
  );

  const counts = words.map((word) => wordPieces.of(word).length);
  expect(Math.max(...counts.slice(0, -1))).toBeGreaterThan(1);
  startsOf(counts).forEach((start, word) => {
    const mean = [...row(sums, 1 + start)].map((sum) => sum / spec.config.layers);
    expect([[...row(mixed, word)]]).toEqual(closeTo([mean]));
  });
});

test.each([
  ["dspert", 170.4],
  ["biaffine", 126],
  ["spert", 126],
])("%s on RoBERTa-base has the paper's %d million parameters", (head, millions) => {
  const config = {
    layers: 12,
    width: 768,
    heads: 12,
    innerWidth: 3072,
    vocabulary: 50265,
    positions: 514,
    firstPosition: 2,
    tokenTypes: 1,
    epsilon: 1e-5,
  };
  const { architecture } = newModel({ encoder: "roberta", head }, presets.paper.recipe, sentences, { config });
  const ours = new Model(architecture).parameters().reduce((count, { shape }) => count + sizeOf(shape), 0);
  // The paper's count includes RoBERTa's sentence pooler, which no head uses and which we do not load.
  const pooler = 768 * 768 + 768;
  expect((ours + pooler) / 1e6).toBeCloseTo(millions, head === "dspert" ? 1 : 0);
});

test("dropout keeps the mean, drops its share, and differs between uses and steps", async () => {
  const pass = new Pass({ training: true });
  const x = pass.floatInput("x", ["n", 50], () => floats(new Float32Array(20_050).fill(1), [401, 50]));
  const outputs = new Map([
    ["a", dropout(pass, x, 0.25)],
    ["b", dropout(pass, x, 0.25)],
  ]);
  const session = await Session.create({ inputs: pass.graphInputs, outputs }, cpu);
  const step = async (seed) => (await session.run(pass.feeds({ random: new Random(seed) }))).values;
  const [first, second] = [await step(1), await step(2)];
  const share = (holds) => first.get("a").data.filter(holds).length / 20_050;

  expect(share((value) => value === 0)).toBeCloseTo(0.25, 1);
  expect(Math.max(...new Set(first.get("a").data))).toBeCloseTo(4 / 3);
  for (const other of [first.get("b"), second.get("a")]) {
    expect(share((value, i) => value === 0 && other.data[i] === 0)).toBeCloseTo(0.25 ** 2, 1);
  }
});

test("windows fit the encoder, and give every start to exactly one of them", () => {
  const costs = fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 700, size: "max" });
  const property = fc.property(costs, fc.integer({ min: 10, max: 510 }), (pieces, capacity) => {
    const windows = windowsOf(pieces.map(String), Number, capacity);
    for (const { words } of windows)
      expect(words.reduce((sum, word) => sum + Number(word), 0)).toBeLessThanOrEqual(capacity);
    const starts = windows.flatMap((window) => spansOf(window, 1).map(({ start }) => window.offset + start));
    expect(starts).toEqual([...pieces.keys()]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("the last word of a sentence far longer than the encoder's window is scored, and no span twice", async () => {
  const { model, weights } = await tinyModel({ encoder: "bert", head: "biaffine" });
  const inference = await Inference.create(model, weights, cpu);
  const [found, ofEmpty] = await inference.candidates([[...Array(600).fill("a"), "Oslo"], []]);
  expect(found.some(({ start, end }) => start === 600 && end === 601)).toBe(true);
  expect(new Set(found.map(({ start, end, type }) => [start, end, type].join())).size).toBe(found.length);
  expect(ofEmpty).toEqual([]);
});

test("the LSTM that trains computes what the fused one of prediction does", async () => {
  const { model, weights } = await tinyModel({ encoder: "builtin", head: "spert" });
  const x = floats(
    Float32Array.from({ length: 8 * texts.flat().length }, (_, index) => Math.sin(index)),
    [texts.flat().length, 8],
  );
  const output = async (training) => {
    const pass = new Pass({ training, constants: weights });
    const h = biLstm(
      pass,
      "lstm.0",
      pass.floatInput("x", ["words", 8], () => x),
      Sequences.ofWords(pass),
      model.architecture.lstm.width,
    );
    const session = await Session.create({ inputs: pass.graphInputs, outputs: new Map([["h", h]]) }, cpu);
    return [...(await session.run(pass.feeds({ sentences: texts, spans: [] }))).values.get("h").data];
  };
  expect([await output(true)]).toEqual(closeTo([await output(false)]));
});
