import { describe, expect, test } from "vitest";
import { Random } from "../../server/src/models/random";
import { Session } from "../../server/src/runtime/session";
import { gradients } from "../../server/src/tensor/gradients";
import { lstmRecurrence } from "../../server/src/tensor/lstm";
import { scan } from "../../server/src/tensor/scan";
import { Tensor } from "../../server/src/tensor/tensor";
import { floats, ints, sizeOf } from "../../server/src/tensor/values";
import { cpu, gpuTest, shareShadersBetweenTests, webGpu } from "../support/devices";

shareShadersBetweenTests();

const STEP = 0.01;
const indexes = (data, shape?) => Tensor.constant(ints(data, shape));

/** A size written as a string, such as "n3", is symbolic in the graph and 3 when it runs. */
const cases = {
  add: [(a, b) => a.add(b), ["n2", 3], [3]],
  sub: [(a, b) => a.sub(b), ["n2", 1], ["n2", 3]],
  mul: [(a, b) => a.mul(b), [2, 1, 3], ["n2", 1]],
  div: [(a, b) => a.div(b.square().add(1)), [2, 3], []],
  maximum: [(a, b) => a.maximum(b), [2, 3], [2, 3]],
  "a tensor used twice": [(a) => a.mul(a).add(a), [3]],
  exp: [(a) => a.map("exp"), [4]],
  sqrt: [(a) => a.square().add(0.5).map("sqrt"), [4]],
  erf: [(a) => a.map("erf"), [4]],
  tanh: [(a) => a.map("tanh"), [4]],
  sigmoid: [(a) => a.map("sigmoid"), [4]],
  relu: [(a) => a.map("relu"), [6]],
  gelu: [(a) => a.mul(2).map("gelu"), [6]],
  matmul: [(a, b) => a.matmul(b), ["n2", 3], [3, 4]],
  "matmul, left transposed": [(a, b) => a.matmul(b, { transposeLeft: true }), ["n3", 2], ["n3", 4]],
  "matmul, right transposed": [(a, b) => a.matmul(b, { transposeRight: true }), ["n2", 2, 3], ["n2", "m4", 3]],
  "matmul, both transposed": [
    (a, b) => a.matmul(b, { transposeLeft: true, transposeRight: true }),
    [2, 3, 2],
    [2, 1, 3],
  ],
  linear: [(x, w, b) => x.linear(w, b), ["n2", 3], [4, 3], [4]],
  sum: [(a) => a.sum(0, -1), ["n2", 2, 3]],
  max: [(a) => a.max(1), [2, "n3", 2]],
  "max with ties": [(a) => a.gatherRows(indexes([0, 1, 1, 0])).max(0), [2, 3]],
  softmax: [(a) => a.softmax(), ["n2", 4]],
  logSumExp: [(a) => a.logSoftmax(), ["n2", 4]],
  layerNorm: [(x, g, b) => x.layerNorm(g, b, 1e-5), ["n2", 4], [4], [4]],
  reshape: [(a) => a.asMatrix().reshape(["m3", "n2", 2]), ["n2", "m3", 2]],
  expand: [(a, b) => a.expand(b.shape).mul(b), [1, 3], ["n2", 3]],
  transpose: [(a) => a.transpose(2, 0, 1), ["n2", 3, 2]],
  slice: [(a) => a.slice(1, 1, 3), ["n2", 4]],
  pad: [(a) => a.pad(-1, 1, 2), ["n2", 2]],
  concat: [(a, b) => Tensor.concat([a, b, a]), ["n2", 1], ["n2", 3]],
  shiftRows: [(a) => Tensor.concat([a.shiftRows(1), a.shiftRows(-2), a.shiftRows(-5)]), ["n3", 2]],
  gatherRows: [(a) => a.gatherRows(indexes([2, 0, 2, 2], [2, 2])), ["n3", 2]],
  "gatherRows, distinct": [(a) => a.gatherRows(indexes([2, 0]), { distinct: true }), ["n3", 2]],
  "gatherRows, with an inverse": [(a) => a.gatherRows(indexes([2, 0, 1]), { inverse: indexes([1, 2, 0]) }), [3, 2]],
  scatterRows: [(a) => a.scatterRows(indexes([1, 0, 1]), 3), [3, 2]],
  lstm: [lstmRecurrence, ["t3", "n2", 8], [8, 2]],
};

async function checkGradient(hardware, f, ...shapes) {
  const random = new Random("gradients");
  const concrete = (shape) => shape.map((dim) => (typeof dim === "number" ? dim : Number(dim.slice(1))));
  // Values well apart from each other and from zero, so that no step crosses a kink.
  const total = shapes.reduce((size, shape) => size + sizeOf(concrete(shape)), 0);
  const pool = random.shuffled(
    Array.from({ length: total }, (_, i) => (i - Math.floor(total / 2) + 0.5) * (2 / total)),
  );
  const feeds = new Map(
    shapes.map((shape, i) => [`x${i}`, floats(pool.splice(0, sizeOf(concrete(shape))), concrete(shape))]),
  );
  const inputs = shapes.map((shape, i) => Tensor.input(`x${i}`, shape));

  // Random weights on the result, so that no two errors can cancel.
  const y = f(...inputs);
  const yShape = y.shape.map((dim) =>
    sizeOf(
      concrete(
        String(dim)
          .split("*")
          .map((d) => Number(d) || d),
      ),
    ),
  );
  inputs.push(Tensor.input("weights", y.shape));
  feeds.set(
    "weights",
    floats(
      Array.from({ length: sizeOf(yShape) }, () => random.normal()),
      yShape,
    ),
  );
  const loss = y.mul(inputs.at(-1)).total();
  const outputs = new Map([["loss", loss], ...gradients(loss, inputs.slice(0, -1)).map((g, i) => [`dx${i}`, g])]);

  const session = await Session.create({ inputs, outputs }, hardware);
  const derived = (await session.run(feeds)).values;
  const lossOnly = await Session.create({ inputs, outputs: new Map([["loss", loss]]) }, hardware);
  for (const index of shapes.keys()) {
    const { data, shape } = feeds.get(`x${index}`);
    expect(derived.get(`dx${index}`).shape).toEqual(shape);
    for (const [at, value] of [...data.entries()]) {
      const lossAt = async (x) => ((data[at] = x), (await lossOnly.run(feeds)).values.get("loss").data[0]);
      const measured = ((await lossAt(value + STEP)) - (await lossAt(value - STEP))) / (2 * STEP);
      data[at] = value;
      const error = Math.abs(derived.get(`dx${index}`).data[at] - measured);
      expect(error, `input ${index}, element ${at}`).toBeLessThan(1e-3 + 5e-3 * Math.abs(measured));
    }
  }
  await Promise.all([session.dispose(), lossOnly.dispose()]);
}

describe.each(Object.entries(cases))("the gradient of %s equals its finite differences", (_, [f, ...shapes]) => {
  test("on the CPU", () => checkGradient(cpu, f, ...shapes));
  gpuTest("on WebGPU", () => checkGradient(webGpu(), f, ...shapes));
});

test("a scan refuses to be differentiated instead of giving zero", () => {
  const x = Tensor.input("x", [3, 2]);
  const y = scan({ initial: [Tensor.zeros([2])], over: [x], step: ([s], [e]) => ({ states: [s.add(e)], emit: s }) });
  expect(() => gradients(y.total(), [x])).toThrow("scan has no gradient");
});

test("a shape error is thrown at once and prints both shapes", () => {
  expect(() => Tensor.input("a", ["n", 3]).matmul(Tensor.input("b", [4, 2]))).toThrow("[n, 3] and [4, 2]");
  expect(() => Tensor.input("a", ["n", 3]).add(Tensor.input("b", ["m", 3]))).toThrow("[n, 3] and [m, 3]");
});

test("repeated indexes lose no update when several threads scatter", async () => {
  const [x, ids] = [Tensor.input("x", ["n", 64]), Tensor.input("ids", ["n"], "int32")];
  const graph = { inputs: [x, ids], outputs: new Map([["y", x.scatterRows(ids, 1)]]) };
  const session = await Session.create(graph, { device: "cpu", threads: 4 });
  const n = 50_000;
  const feeds = { x: floats(new Float32Array(n * 64).fill(1), [n, 64]), ids: ints(new Int32Array(n)) };
  const { values } = await session.run(new Map(Object.entries(feeds)));
  expect(new Set(values.get("y").data)).toEqual(new Set([n]));
});
