import type { Tensor } from "../../tensor/tensor";
import type { Architecture } from "../architecture";
import { firstWords, type Batch, type BatchSpan } from "../batch";
import { embeddingUniform } from "../initializers";
import type { Pass } from "../pass";

export interface Encoded {
  /** The LSTM's output: [words, H]. */
  readonly h: Tensor;
  /** The words as each trained transformer layer leaves them, preceded by the input of the first. */
  readonly layers: readonly Tensor[];
}

export interface Scores {
  /** [spans, classes], where class 0 is `none` and the types follow. A tagger's are [words, tags]. */
  readonly logits: Tensor;
  /** What was classified: [spans, Z]. */
  readonly z: Tensor;
  /** Given targets in the shape of the logits. Without one, it is their summed cross-entropy. */
  readonly loss?: (targets: Tensor) => Tensor;
}

/** Classifies the spans of a batch, or tags its words. */
export type Head = (pass: Pass, encoded: Encoded, architecture: Architecture) => Scores;

const WIDTH_DIMENSIONS = 25;

/** w(s, e) for each span. */
export function widthEmbedding(pass: Pass, head: Architecture["head"]): Tensor {
  return widthTable(pass, head).gatherRows(widthRows(pass, head));
}

export function widthTable(pass: Pass, { widthEmbeddings }: Architecture["head"]): Tensor {
  return pass.parameter("head.widths", [widthEmbeddings, WIDTH_DIMENSIONS], embeddingUniform);
}

export function widthRows(pass: Pass, { widthEmbeddings }: Architecture["head"]): Tensor {
  return perSpan(pass, "width", ({ start, end }) => Math.min(end - start, widthEmbeddings) - 1);
}

/** The packed row of each span's first word. */
export function firstWordRows(pass: Pass): Tensor {
  return perSpan(pass, "first", ({ sentence, start }, batch) => firstWords(batch)[sentence]! + start);
}

export function lastWordRows(pass: Pass): Tensor {
  return perSpan(pass, "last", ({ sentence, end }, batch) => firstWords(batch)[sentence]! + end - 1);
}

export function perSpan(pass: Pass, name: string, indexOf: (span: BatchSpan, batch: Batch) => number): Tensor {
  return pass.indexes(`spans.${name}`, "spans", (batch) => batch.spans.map((span) => indexOf(span, batch)));
}
