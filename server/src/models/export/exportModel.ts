import { sum } from "../../base/collections";
import type { Content } from "../../base/writing";
import { writeAll } from "../../tensor/onnx/encode";
import { encodeModel, takeOutWeights, type OnnxGraph } from "../../tensor/onnx/schema";
import { GraphWriter } from "../../tensor/onnx/writer";
import { Tensor } from "../../tensor/tensor";
import { RESERVED } from "../encoders/characters";
import type { TrainedModel } from "../modelFolder";
import { TRANSITIONS } from "../heads/crf";
import { Pass } from "../pass";
import { tagsFor } from "../tagging";
import { sentenceLayout } from "./sentenceLayout";

/** One file is the handier, but from 1 GiB protobufjs copies the whole message for each field, and 2 GB is the limit. */
const MAX_EMBEDDED_BYTES = 1e9;

/** The files of a model that any ONNX runtime can run, by name. docs/export.md describes them. */
export function exportedFiles(trained: TrainedModel, maxEmbeddedBytes = MAX_EMBEDDED_BYTES): Map<string, Content> {
  const { architecture, transformer } = trained.model;
  const { types, words, characters } = architecture;
  const numbered = (items: readonly string[], first: number): Record<string, number> =>
    Object.fromEntries(items.map((item, index) => [item, first + index]));

  const labels = trained.model.isTagger
    ? tagsFor(types).map((tag) => (tag ? `${tag.prefix}-${tag.type}` : "O"))
    : [null, ...types];

  const graph = graphOf(trained);
  const isLarge = sum(graph.initializers.map(({ bytes }) => bytes!.length)) > maxEmbeddedBytes;
  const weights = isLarge ? takeOutWeights(graph, () => "model.onnx.data") : [];
  const files = new Map<string, Content>([
    ["model.onnx", encodeModel(graph)],
    ...weights,
    ["labels.json", JSON.stringify(labels)],
  ]);
  if (transformer) files.set("tokenizer.json", withoutPadding(transformer.wordPieces.definition));
  if (words) files.set("words.json", JSON.stringify(numbered(words.vocabulary, 1)));
  if (characters) files.set("characters.json", JSON.stringify(numbered(characters.alphabet, RESERVED)));
  return files;
}

function graphOf({ model, weights }: TrainedModel): OnnxGraph {
  const pass = new Pass({ constants: weights });
  const { logits } = model.scores(pass);

  const writer = new GraphWriter();
  const layout = sentenceLayout(writer, model.architecture);
  for (const [name, { tensor }] of pass.inputs) writer.setName(tensor, layout[name]!.cast(tensor.type).name);
  const spans = Tensor.input("spans", ["spans", 2], "int32");
  writer.setName(spans, layout["spans.first"]!.beside(layout["spans.last"]!.plus(1)).cast("int32").name);

  const outputs: Record<string, Tensor> = model.isTagger
    ? { emissions: logits, transitions: Tensor.constant(weights.get(TRANSITIONS)!) }
    : { spans, probabilities: logits.softmax() };
  writeAll(writer, Object.values(outputs));
  for (const [name, output] of Object.entries(outputs)) writer.addOutput(output, name);
  return writer.graph;
}

/** Sentence encoders come set to pad every text, and the exported model wants single words tokenised. */
function withoutPadding(definition: string): string {
  return JSON.stringify({ ...(JSON.parse(definition) as object), padding: null });
}
