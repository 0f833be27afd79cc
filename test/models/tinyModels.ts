import { fileURLToPath } from "node:url";
import { openEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { Random } from "../../server/src/models/random";
import { presets } from "../../server/src/runs/presets";
import { initialWeights, newModel } from "../../server/src/training/newModel";
import { spanBatch, tagBatch } from "../../server/src/training/targets";
import { sentence } from "../support/sentences";

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const sentences = [
  sentence("The [ORG Bank of Norway] raised the rates"),
  sentence("[LOC Norway]"),
  sentence("The [ORG Oslo Bank] left [LOC Oslo]"),
];

/** Each head, and each kind of encoder. */
export const combinations = [
  { encoder: "builtin", head: "biaffine" },
  { encoder: "builtin", head: "crf" },
  { encoder: "bert", head: "spert" },
  { encoder: "roberta", head: "dspert" },
];

/** The families that put positions into attention. */
export const positional = [
  { encoder: "deberta", head: "biaffine" },
  { encoder: "modernbert", head: "dspert" },
];

/** A model of a few thousand parameters, with the examples and batches to train it on. */
export async function tinyModel({
  encoder: name,
  head,
  topLayers = undefined,
  mixesLayers = false,
  dropout = 0,
  lstmWidth = 4,
}) {
  const encoder = name === "builtin" ? undefined : await openEncoder(fixture(name));
  const recipe = {
    ...presets.builtin.recipe,
    wordWidth: encoder ? 0 : 4,
    characterFilters: 4,
    encoderDropout: dropout,
    mixesLayers,
    lstm: { width: lstmWidth, layers: 1, dropout },
    biaffineWidth: 4,
  };
  const model = newModel({ encoder: name, head, topLayers }, recipe, sentences, encoder);
  const { types, head: spec } = model.architecture;
  const options = { types, maxSpanWidth: spec.maxSpanWidth, gamma: 1, smoothing: 0.1 };
  return {
    model,
    encoder,
    weights: initialWeights(model, 1, encoder),
    examples: sentences.flatMap((sentence) => model.windows(sentence.tokens).map((window) => ({ window, sentence }))),
    batchOf: (examples, seed = 0) => (model.isTagger ? tagBatch : spanBatch)(examples, options, new Random(seed)),
  };
}
