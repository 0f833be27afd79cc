import { expect, test } from "vitest";
import { Forward } from "../../server/src/models/forward";
import { Model } from "../../server/src/models/model";
import { Random } from "../../server/src/models/random";
import { row } from "../../server/src/models/tableRows";
import { presets } from "../../server/src/runs/presets";
import { Session } from "../../server/src/runtime/session";
import { Tensor } from "../../server/src/tensor/tensor";
import { floats, sizeOf } from "../../server/src/tensor/values";
import { newModel } from "../../server/src/training/newModel";
import { cpu } from "../support/devices";
import { sentences, tinyModel } from "./tinyModels";

const distance = (a, b) => Math.hypot(...a.map((value, index) => value - b[index]));

test("a rounded layer is exact to two digits, despite a channel far from zero and a row of outliers", async () => {
  const random = new Random("int8");
  const normal = (...shape) =>
    floats(
      new Float32Array(sizeOf(shape)).map(() => random.normal()),
      shape,
    );
  const [weight, bias, x] = [normal(24, 64), normal(24), normal(4, 64)];
  const centre = floats(new Float32Array(64).with(5, 300));
  row(x, 1).set(row(x, 1).map((value) => 1000 * value));
  row(x, 3).fill(0);
  for (const index of [0, 1, 2, 3]) row(x, index)[5] += 300;

  const input = Tensor.input("x", ["rows", 64]);
  const outputs = new Map([
    ["exact", input.linear(Tensor.constant(weight), Tensor.constant(bias))],
    ["rounded", input.int8Linear({ weight, bias, centre })],
  ]);
  const session = await Session.create({ inputs: [input], outputs }, cpu);
  const { values } = await session.run(new Map([["x", x]]));
  const [exact, rounded] = [values.get("exact"), values.get("rounded")];
  // Row 3 is the centre itself, so what the others add to it is all that is rounded.
  expect(distance(row(rounded, 3), row(exact, 3))).toBeLessThan(0.001);
  for (const index of [0, 1, 2]) {
    const error = distance(row(rounded, index), row(exact, index));
    expect(error / distance(row(exact, index), row(exact, 3))).toBeLessThan(0.03);
  }
});

test.each([
  { encoder: "bert", head: "biaffine" },
  { encoder: "roberta", head: "dspert" },
])("$head on $encoder is rounded only if it allows that, and the same in any batch", async (choice) => {
  const { model: exact, weights, encoder } = await tinyModel(choice);
  const { architecture } = exact;
  const allowing = new Model(
    { ...architecture, transformer: { ...architecture.transformer, int8: true } },
    encoder.wordPieces,
  );
  const texts = sentences.map(({ tokens }) => tokens);
  const logits = async (model, hardware, batch = texts) => {
    const forward = await Forward.compile((pass) => model.scores(pass).logits, weights, hardware);
    return [...(await forward.run({ sentences: batch, spans: [{ sentence: 0, start: 1, end: 3 }] })).data];
  };

  const [reference, rounded] = [await logits(exact, cpu), await logits(allowing, cpu)];
  expect(await logits(allowing, { ...cpu, float32: true })).toEqual(reference);
  expect(rounded).not.toEqual(reference);
  expect(distance(rounded, reference) / Math.hypot(...reference)).toBeLessThan(0.05);
  expect(distance(rounded, await logits(allowing, cpu, texts.slice(0, 1)))).toBeLessThan(1e-4);
});

test.each([
  ["bert", true],
  ["deberta", false],
  ["modernbert", false],
])("a preset rounds %s: %s", async (name, isRounded) => {
  const choice = { encoder: name, head: "biaffine" };
  const { architecture } = newModel(choice, presets.frozen.recipe, sentences, (await tinyModel(choice)).encoder);
  expect(architecture.transformer.int8).toBe(isRounded);
});
