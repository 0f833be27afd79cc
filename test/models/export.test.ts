import { join } from "node:path";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { expect, test } from "vitest";
import { writeFolder } from "../../server/src/base/writing";
import { exportedFiles } from "../../server/src/models/export/exportModel";
import { Forward } from "../../server/src/models/forward";
import { spansOf } from "../../server/src/models/windows";
import { cpu } from "../support/devices";
import { folderWith } from "../support/folder";
import { combinations, positional, tinyModel } from "./tinyModels";

/** The inputs as docs/export.md describes them. */
function inputsFor(words, files, wordPieces) {
  const tensor = (data, shape = [data.length]) => new Tensor("int32", Int32Array.from(data), shape);
  const inputs = {};
  if (files.has("tokenizer.json")) {
    const pieces = words.map((word) => wordPieces.of(word));
    inputs.piece_ids = tensor([wordPieces.opening, ...pieces.flat(), wordPieces.closing]);
    inputs.piece_words = tensor([-1, ...pieces.flatMap((ids, index) => ids.map(() => index)), -1]);
  }
  if (files.has("words.json")) {
    inputs.word_ids = tensor(words.map((word) => JSON.parse(files.get("words.json"))[word.toLowerCase()] ?? 0));
  }
  const characters = JSON.parse(files.get("characters.json"));
  const width = Math.max(...words.map((word) => word.length));
  const rows = words.flatMap((word) =>
    Array.from({ length: width }, (_, at) => (word[at] ? (characters[word[at]] ?? 0) : 1)),
  );
  return { ...inputs, character_ids: tensor(rows, [words.length, width]) };
}

test.each([...combinations, ...positional].filter(({ head }) => head !== "crf"))(
  "an exported $head on $encoder gives the run's probabilities from ids alone",
  async (choice) => {
    const trained = await tinyModel(choice);
    const { model, weights } = trained;
    const files = exportedFiles(trained);
    expect(JSON.parse(files.get("labels.json"))).toEqual([null, "LOC", "ORG"]);
    const exported = await InferenceSession.create(files.get("model.onnx"));
    const ours = await Forward.compile((pass) => model.scores(pass).logits.softmax(), weights, cpu);

    for (const text of ["Oslo", "Oslo Bank", "The Bank of Norway left a b c d e f Zürich"]) {
      const words = text.split(" ");
      const spans = spansOf(model.windows(words)[0], model.architecture.head.maxSpanWidth);
      const expected = await ours.run({ sentences: [words], spans: spans.map((span) => ({ sentence: 0, ...span })) });
      const result = await exported.run(inputsFor(words, files, model.transformer?.wordPieces));
      expect([...result.spans.data]).toEqual(spans.flatMap(({ start, end }) => [start, end]));
      expect([...result.probabilities.data]).toEqual([...expected.data].map((value) => expect.closeTo(value, 5)));
    }
  },
);

test("an exported CRF over a mix of layers gives the run's emissions and transitions", async () => {
  const trained = await tinyModel({ encoder: "bert", head: "crf", topLayers: 0, mixesLayers: true });
  const { model, weights } = trained;
  const files = exportedFiles(trained);
  expect(JSON.parse(files.get("labels.json")).slice(0, 5)).toEqual(["O", "B-LOC", "I-LOC", "L-LOC", "U-LOC"]);

  const words = ["Norway", "raised", "Zürich"];
  const ours = await Forward.compile((pass) => model.scores(pass).logits, weights, cpu);
  const expected = await ours.run({ sentences: [words], spans: [] });
  const exported = await InferenceSession.create(files.get("model.onnx"));
  const result = await exported.run(inputsFor(words, files, model.transformer.wordPieces));
  expect([...result.emissions.data]).toEqual([...expected.data].map((value) => expect.closeTo(value, 5)));
  expect(result.transitions.data).toEqual(weights.get("head.transitions").data);
});

test("a model too large for one message has its weights beside it, and gives the same", async () => {
  const trained = await tinyModel({ encoder: "bert", head: "biaffine" });
  const [whole, split, folder] = [exportedFiles(trained), exportedFiles(trained, 0), folderWith()];
  expect([whole.has("model.onnx.data"), split.has("model.onnx.data")]).toEqual([false, true]);
  writeFolder(folder, split);
  const inputs = inputsFor(["Oslo", "Bank"], whole, trained.model.transformer.wordPieces);
  const probabilities = async (model) => (await (await InferenceSession.create(model)).run(inputs)).probabilities.data;
  expect(await probabilities(join(folder, "model.onnx"))).toEqual(await probabilities(whole.get("model.onnx")));
});
