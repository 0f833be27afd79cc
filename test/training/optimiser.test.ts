import { describe, expect, test, vi } from "vitest";
import * as dropouts from "../../server/src/models/layers/dropout";
import { Random } from "../../server/src/models/random";
import { Session } from "../../server/src/runtime/session";
import { Pass } from "../../server/src/models/pass";
import { gradients } from "../../server/src/tensor/gradients";
import { Tensor } from "../../server/src/tensor/tensor";
import { floats } from "../../server/src/tensor/values";
import { ArrayAdamW } from "../../server/src/training/arrayAdamW";
import { Optimiser } from "../../server/src/training/optimiser";
import { adamW, clipped, coefficients, rateFactor } from "../../server/src/training/adamW";
import { combinations, positional, tinyModel } from "../models/tinyModels";
import { cpu, expectAllOnGpu, gpuTest, profiled, shareShadersBetweenTests, webGpu } from "../support/devices";

shareShadersBetweenTests();

const schedule = { rate: 0.03, pretrainedRate: 0.003, warmUp: 0.1, weightDecay: 0.01 };

async function train(choice, steps, options = {}) {
  const { model, weights, examples, batchOf } = await tinyModel(choice);
  const optimiser = new Optimiser(model, weights, { schedule, totalSteps: steps, hardware: cpu, ...options });
  const losses = [];
  for (let step = 0; step < steps; step++)
    losses.push(await optimiser.step(step, examples, (part) => batchOf(part, step)));
  const state = await optimiser.snapshot();
  const result = { losses, bias: [...state.get("lstm.0.forward.b").data] };
  await optimiser.dispose();
  return result;
}

describe.each([...combinations, ...positional])("$head on $encoder", (choice) => {
  test("the whole model's gradient equals its finite difference, for every parameter", async () => {
    const { model, weights, examples, batchOf } = await tinyModel({ ...choice, dropout: 0.1 });
    const pass = new Pass({ training: true });
    const loss = model.loss(pass);
    const parameters = [...pass.parameters.values()];
    const derived = gradients(
      loss,
      parameters.map(({ tensor }) => tensor),
    );
    const outputs = new Map([["loss", loss], ...derived.map((g, index) => [`d${index}`, g])]);
    const session = await Session.create({ inputs: pass.graphInputs, outputs }, cpu);
    // Zero biases on dropped inputs would sit exactly on ReLU's kink.
    const random = new Random("nudge");
    const nudged = [...weights].map(([name, { data, shape }]) => [
      name,
      floats(
        data.map((x) => x + 0.1 * random.normal()),
        shape,
      ),
    ]);
    const feeds = new Map([...pass.feeds(batchOf(examples)), ...nudged]);
    const { values } = await session.run(feeds);

    for (const [index, { name }] of parameters.entries()) {
      const [{ data, shape }, gradient] = [feeds.get(name), values.get(`d${index}`).data];
      const norm = Math.hypot(...gradient) || 1;
      const lossAt = async (step) => {
        const moved = floats(
          data.map((x, i) => x + (step * gradient[i]) / norm),
          shape,
        );
        return (await session.run(new Map([...feeds, [name, moved]]))).values.get("loss").data[0];
      };
      // A ReLU's kink may lie just to one side, so either one-sided slope may be the one that agrees.
      const [here, step] = [values.get("loss").data[0], 0.001];
      const [ahead, behind] = [((await lossAt(step)) - here) / step, (here - (await lossAt(-step))) / step];
      const errors = [ahead, behind, (ahead + behind) / 2].map((slope) => Math.abs(slope - Math.hypot(...gradient)));
      expect(Math.min(...errors), name).toBeLessThan(0.03 + 0.02 * norm);
    }
  });

  test("training lowers the loss", async () => {
    const { losses } = await train(choice, 40);
    expect(losses.at(-1)).toBeLessThan(losses[0] / 3);
  });
});

gpuTest.each([...combinations, ...positional])(
  "WebGPU takes the CPU's steps, all on the device: $head on $encoder",
  async (choice) => {
    const onCpu = await train(choice, 2);
    const { result: onGpu, nodes } = await profiled(() => train(choice, 2, { hardware: webGpu() }));
    expectAllOnGpu(nodes);
    expect(onGpu.losses).toEqual(onCpu.losses.map((loss) => expect.closeTo(loss, 2)));
    expect(onGpu.bias).toEqual(onCpu.bias.map((value) => expect.closeTo(value, 3)));
  },
);

// A software GPU's memory is the process's own, the runtime's pool of buffers included.
gpuTest("device memory stays level from step to step", async () => {
  const { model, weights, examples, batchOf } = await tinyModel({ ...combinations[0], lstmWidth: 192 });
  const optimiser = new Optimiser(model, weights, { schedule, totalSteps: 16, hardware: webGpu() });
  const sizes = [];
  for (let step = 0; step < 16; step++) {
    await optimiser.step(step, examples.slice(step % 2), batchOf);
    const { rss, heapTotal, external } = process.memoryUsage();
    sizes.push(rss - heapTotal - external);
  }
  await optimiser.dispose();
  const weightsAndMoments = 3 * [...weights.values()].reduce((bytes, { data }) => bytes + data.byteLength, 0);
  expect(sizes[15] - sizes[5]).toBeLessThan(5 * weightsAndMoments);
});

describe("a batch that is run in parts", () => {
  // The heads' own dropout would draw other masks for the parts, so this loss has none.
  const run = async (activationBytes, hardware = cpu, afterStep = () => {}) => {
    const { model, weights, examples, batchOf } = await tinyModel({ encoder: "bert", head: "biaffine" });
    const withoutDropout = vi.spyOn(dropouts, "dropout").mockImplementation((_, x) => x);
    const optimiser = new Optimiser(model, weights, { schedule, totalSteps: 3, hardware, activationBytes });
    withoutDropout.mockRestore();
    const losses = [];
    for (const step of [0, 1, 2]) {
      losses.push(await optimiser.step(step, examples, batchOf));
      afterStep();
    }
    await optimiser.dispose();
    return losses;
  };
  const likeWhole = async () => (await run(2 ** 30)).map((loss) => expect.closeTo(loss, 3));

  test("takes the same step", async () => {
    expect(await run(1)).toEqual(await likeWhole());
  });

  gpuTest("does so on WebGPU too, holding as many buffers after each step and none at the end", async () => {
    const spy = vi.spyOn(Session.prototype, "run");
    const held = () =>
      spy.mock.settledResults
        .flatMap(({ value }) => [...value.resident.values()])
        .filter(({ tensor }) => tensor.location === "gpu-buffer").length;
    const counts = [];
    const losses = await run(1, webGpu(), () => counts.push(held()));
    counts.push(held());
    spy.mockRestore();
    expect(losses).toEqual(await likeWhole());
    expect(counts[0]).toBeGreaterThan(30);
    expect(counts).toEqual([counts[0], counts[0], counts[0], 0]);
  });
});

test("when memory runs out, the batch runs in parts, and when one sentence is too much, a message says so", async () => {
  const { runInto } = Session.prototype;
  const withRoomFor = async (sentences) => {
    const spy = vi.spyOn(Session.prototype, "runInto").mockImplementation(function (feeds, results) {
      const fits = (feeds.get("words.forward.padded")?.shape[1] ?? 0) <= sentences;
      return fits
        ? runInto.call(this, feeds, results)
        : Promise.reject(new Error("BFCArena: Failed to allocate memory"));
    });
    const onShrink = vi.fn();
    const { losses } = await train(combinations[0], 20, { onShrink }).finally(() => spy.mockRestore());
    return { losses, onShrink };
  };
  const { losses, onShrink } = await withRoomFor(2);
  expect(onShrink).toHaveBeenCalledOnce();
  expect(losses.at(-1)).toBeLessThan(losses[0] / 2);
  await expect(withRoomFor(0)).rejects.toThrow("too little memory for even one sentence");
});

test("AdamW with clipping follows the textbook formulas, in a graph and in place", async () => {
  const names = ["weight", "m", "v", "gradient"];
  const [weight, m, v, gradient] = names.map((name) => Tensor.input(name, [2]));
  let ours = { weight: [1, -2], m: [0, 0], v: [0, 0] };
  const arrays = await ArrayAdamW.create(cpu);
  const book = structuredClone(ours);
  const inPlace = { weight: Float32Array.of(1, -2), m: new Float32Array(2), v: new Float32Array(2) };

  for (const [step, g] of [
    [0.3, -0.4],
    [30, 40],
    [-1, 0],
  ].entries()) {
    const k = Object.entries(coefficients(step, 0.1, 0.01)).map(([key, value]) => [key, Tensor.scalar(value)]);
    const outputs = Object.entries(adamW({ weight, m, v }, clipped([gradient])[0], Object.fromEntries(k)));
    const session = await Session.create(
      { inputs: [weight, m, v, gradient], outputs: new Map(outputs.map(([key, t]) => [`_${key}`, t])) },
      cpu,
    );
    const { values } = await session.run(
      new Map(Object.entries({ ...ours, gradient: g }).map(([key, x]) => [key, floats(x)])),
    );
    ours = Object.fromEntries([...values].map(([key, { data }]) => [key.slice(1), [...data]]));
    const array = Float32Array.from(g);
    await arrays.update(inPlace, array, await arrays.sumOfSquares([array]), coefficients(step, 0.1, 0.01));

    for (const i of [0, 1]) {
      const gi = g[i] * Math.min(1, 5 / Math.hypot(...g));
      book.m[i] = 0.9 * book.m[i] + 0.1 * gi;
      book.v[i] = 0.999 * book.v[i] + 0.001 * gi * gi;
      const [mHat, vHat] = [book.m[i] / (1 - 0.9 ** (step + 1)), book.v[i] / (1 - 0.999 ** (step + 1))];
      book.weight[i] -= 0.1 * (mHat / (Math.sqrt(vHat) + 1e-8) + 0.01 * book.weight[i]);
      expect(ours.weight[i]).toBeCloseTo(book.weight[i], 5);
      expect(inPlace.weight[i]).toBeCloseTo(book.weight[i], 5);
    }
  }
});

test("an array of many chunks is updated in all of them, and nothing beside it is", async () => {
  const arrays = await ArrayAdamW.create({ ...cpu, threads: 2 });
  const length = 2 ** 20 + 3;
  const padded = [1, 0, 0].map((value) => new Float32Array(length + 2).fill(value));
  const [weight, m, v] = padded.map((array) => array.subarray(1, -1));
  await arrays.update({ weight, m, v }, new Float32Array(length).fill(2), 1, coefficients(0, 0.25, 0));
  expect([weight, m, v].map((array) => [...new Set(array)])).toEqual([[expect.closeTo(0.75, 6)], [2], [4]]);
  expect(padded.flatMap((array) => [array[0], array.at(-1)])).toEqual([1, 1, 0, 0, 0, 0]);
});

test("the rate rises over the warm-up and then falls to zero", () => {
  const factors = [0, 99, 199, 599, 999].map((step) => rateFactor(step, 1000, 0.2));
  expect(factors).toEqual([0, 0.5, 1, 0.5, 0].map((factor) => expect.closeTo(factor, 2)));
});
