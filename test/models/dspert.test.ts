// The head packs, pads and masks all spans at once. This works its equations out for one span at a time.
import { expect, test } from "vitest";
import { sum } from "../../server/src/base/collections";
import { Forward } from "../../server/src/models/forward";
import { Model } from "../../server/src/models/model";
import { Random } from "../../server/src/models/random";
import { row } from "../../server/src/models/tableRows";
import { Tensor } from "../../server/src/tensor/tensor";
import { floats, sizeOf } from "../../server/src/tensor/values";
import { cpu } from "../support/devices";
import { sentences, tinyModel } from "./tinyModels";

const range = (length) => [...Array(length).keys()];
const rowsOf = (matrix) => range(matrix.shape[0]).map((index) => [...row(matrix, index)]);
const add = (a, b) => a.map((value, i) => value + b[i]);
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
const sigmoid = (x) => 1 / (1 + Math.exp(-x));
/** x · Φ(x), with Φ by the midpoint rule. */
const gelu = (x) =>
  x *
  (0.5 +
    (sum(range(200).map((i) => Math.exp(-((((i + 0.5) * x) / 200) ** 2) / 2))) * x) / 200 / Math.sqrt(2 * Math.PI));

function equations(weights, config) {
  const vector = (name) => [...weights.get(name).data];
  const times = (name, x) => rowsOf(weights.get(name)).map((weight) => dot(weight, x));
  const linear = (name, x) => add(times(`${name}.weight`, x), vector(`${name}.bias`));

  function layerNorm(name, x) {
    const centred = x.map((value) => value - sum(x) / x.length);
    const deviation = Math.sqrt(dot(centred, centred) / x.length + config.epsilon);
    const scaled = vector(`${name}.weight`).map((gain, i) => (gain * centred[i]) / deviation);
    return add(scaled, vector(`${name}.bias`));
  }

  function attend(name, u, words) {
    const size = config.width / config.heads;
    const query = linear(`${name}.query`, u);
    const [keys, values] = ["key", "value"].map((part) => words.map((word) => linear(`${name}.${part}`, word)));
    return range(config.heads).flatMap((head) => {
      const own = (x) => x.slice(head * size, (head + 1) * size);
      const odds = keys.map((key) => Math.exp(dot(own(query), own(key)) / Math.sqrt(size)));
      return values.map((value, word) => own(value).map((x) => (x * odds[word]) / sum(odds))).reduce(add);
    });
  }

  function block(layer, u, words) {
    const name = `head.encoder.layer.${layer}`;
    const attended = linear(`${name}.attention.output.dense`, attend(`${name}.attention.self`, u, words));
    const x = layerNorm(`${name}.attention.output.LayerNorm`, add(u, attended));
    const output = linear(`${name}.output.dense`, linear(`${name}.intermediate.dense`, x).map(gelu));
    return layerNorm(`${name}.output.LayerNorm`, add(x, output));
  }

  function lstm(name, xs) {
    const { shape } = weights.get(`${name}.R`);
    let [h, c] = [Array(shape[1]).fill(0), Array(shape[1]).fill(0)];
    return xs.map((x) => {
      const sums = [times(`${name}.W`, x), times(`${name}.R`, h), vector(`${name}.b`)].reduce(add);
      const [input, output, forget, candidate] = range(4).map((gate) => sums.slice(gate * h.length));
      c = c.map((cell, i) => sigmoid(forget[i]) * cell + sigmoid(input[i]) * Math.tanh(candidate[i]));
      return (h = c.map((cell, i) => sigmoid(output[i]) * Math.tanh(cell)));
    });
  }

  /** @param H For each layer of the encoder, the words of one sentence as they enter it. */
  return function logits(H, start, width) {
    const half = config.layers / 2;
    const deep = range(H[0].length - width + 1).map((first) => {
      const words = (layer) => H[layer].slice(first, first + width);
      const pooled = range(config.width).map((i) => Math.max(...words(half).map((word) => word[i])));
      return range(half).reduce((u, step) => block(half + step, u, words(half + step)), pooled);
    });
    const forward = lstm("head.lstm.forward", deep)[start];
    const backward = lstm("head.lstm.backward", deep.toReversed()).toReversed()[start];
    const widths = rowsOf(weights.get("head.widths"));
    const z = linear("head.hidden", [...forward, ...backward, ...(widths[width - 1] ?? widths.at(-1))]);
    return linear(
      "head.output",
      z.map((value) => Math.max(0, value)),
    );
  };
}

test("DSpERT scores every span of two words or more as its equations say", async () => {
  const { architecture, transformer } = (await tinyModel({ encoder: "roberta", head: "dspert" })).model;
  const config = { ...transformer.spec.config, layers: 4 };
  const head = { ...architecture.head, maxSpanWidth: 4 };
  const model = new Model(
    { ...architecture, head, transformer: { ...transformer.spec, config } },
    transformer.wordPieces,
  );
  // Unlike a new model's, these copies differ from the layers that they were copied from.
  const random = new Random(1);
  const draw = (shape) =>
    floats(
      new Float32Array(sizeOf(shape)).map(() => 1.5 * (random.fraction() - 0.5)),
      shape,
    );
  const weights = new Map(model.parameters().map(({ name, shape }) => [name, draw(shape)]));

  const texts = sentences.map(({ tokens }) => tokens);
  const spans = texts.flatMap((words, sentence) =>
    [2, 3, 4].flatMap((width) =>
      range(Math.max(0, words.length - width + 1)).map((start) => ({ sentence, start, end: start + width })),
    ),
  );
  const compute = async (formula, batch) => rowsOf(await (await Forward.compile(formula, weights, cpu)).run(batch));
  const logits = await compute((pass) => model.scores(pass).logits, { sentences: texts, spans });

  const layersOf = async (words) => {
    // The zeros tell the graph how many words there are.
    const formula = (pass) =>
      Tensor.concat(model.transformer.words(pass)).add(pass.column("zeros", "words", () => words.map(() => 0)));
    const rows = await compute(formula, { sentences: [words], spans: [] });
    return range(config.layers).map((l) => rows.map((all) => all.slice(l * config.width, (l + 1) * config.width)));
  };
  const layers = await Promise.all(texts.map(layersOf));
  const byHand = equations(weights, config);
  const expected = spans.map(({ sentence, start, end }) => byHand(layers[sentence], start, end - start));
  expect(spans).toHaveLength(24);
  expect(logits).toEqual(expected.map((values) => values.map((value) => expect.closeTo(value, 3))));
});
