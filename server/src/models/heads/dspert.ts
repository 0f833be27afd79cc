import { Tensor } from "../../tensor/tensor";
import { floats } from "../../tensor/values";
import { largest, perBatch, sentenceLengths, type Batch, type BatchSpan } from "../batch";
import { biLstm } from "../layers/biLstm";
import { dropout } from "../layers/dropout";
import { linear, reluLayer } from "../layers/linear";
import { maxPooled, pooledRow } from "../layers/maxPooling";
import { MASKED, Sequences } from "../layers/sequences";
import { PretrainedLayers } from "../layers/transformerBlock";
import type { Pass } from "../pass";
import { firstWordRows, perSpan, widthEmbedding, type Head } from "./head";

const MAX_SPAN_LAYERS = 6;

/**
 * Zhu et al. (2023), "Deep Span Representations for Named Entity Recognition". A span starts as the maximum of its
 * words halfway up the encoder, then climbs copies of the remaining layers, attending to its own words only.
 */
export const dspert: Head = (pass, { h, layers }, { head, types, lstm, transformer }) => {
  const { config } = transformer!;
  const depth = Math.min(MAX_SPAN_LAYERS, Math.ceil(config.layers / 2), layers.length - 1);
  const H = layers.slice(-depth - 1, -1); // The input of each copied layer: [words, width].
  const copies = new PretrainedLayers(pass, transformer!, "head.");

  const wide = perBatch((batch) => wideSpans(batch, head.maxSpanWidth));
  const bySentence = new Sequences(pass, "wide", "sentences", (batch) => wide(batch).perSentence);
  const byWidth = new Sequences(pass, "wide", "runs", (batch) => wide(batch).perRun, "runs");
  const words = Sequences.ofWords(pass);
  const mask = ownWordsMask(pass, bySentence, words, wide);

  const rows = pass.indexes("wide.pooled", "wide", (batch) => wide(batch).spans.map((span) => pooledRow(span, batch)));
  let u = maxPooled(dropout(pass, H[0]!, 0.2), head.maxSpanWidth).gatherRows(rows, { distinct: true }); // [wide, width]
  H.forEach((x, index) => {
    // A span has no one position, so the families that put positions into attention go by content alone here.
    const attending = { queries: { x: u, sequences: bySentence }, context: { x, sequences: words }, mask };
    u = copies.block(config.layers - depth + index, attending);
  });
  const deep = biLstm(pass, "head.lstm", dropout(pass, copies.output(u), lstm.dropout), byWidth, lstm.width);

  // A span of one word is just h.
  const isWide = pass.column("spans.isWide", "spans", ({ spans }) => spans.map((s) => Number(s.end - s.start > 1)));
  const ofWide = deep.gatherRows(perSpan(pass, "wide", (span, batch) => wide(batch).rowOf(span)));
  const r = ofWide.mul(isWide).add(h.gatherRows(firstWordRows(pass)).mul(isWide.oneMinus()));
  const features = Tensor.concat([r, widthEmbedding(pass, head)]);
  const z = reluLayer(pass, "head.hidden", dropout(pass, features, 0.4), head.width);
  return { logits: linear(pass, "head.output", dropout(pass, z, 0.2), types.length + 1), z };
};

/** Every span of two words or more, by sentence, then width, then start. A run is those of one sentence and width. */
interface WideSpans {
  readonly spans: BatchSpan[];
  readonly perSentence: number[];
  readonly perRun: number[];
  rowOf(span: BatchSpan): number;
}

function wideSpans(batch: Batch, maxWidth: number): WideSpans {
  const spans: BatchSpan[] = [];
  const perSentence: number[] = [];
  const perRun: number[] = [];
  const runStarts = sentenceLengths(batch).map((length, sentence) => {
    const starts = new Map<number, number>();
    const before = spans.length;
    // A one-word sentence lists that word, because no sequence may be empty. Its result goes unused.
    for (let width = Math.min(2, length); width <= Math.min(maxWidth, length); width++) {
      starts.set(width, spans.length);
      perRun.push(length - width + 1);
      for (let start = 0; start + width <= length; start++) spans.push({ sentence, start, end: start + width });
    }
    perSentence.push(spans.length - before);
    return starts;
  });
  const rowOf = ({ sentence, start, end }: BatchSpan): number =>
    end - start > 1 ? runStarts[sentence]!.get(end - start)! + start : 0;
  return { spans, perSentence, perRun, rowOf };
}

function ownWordsMask(pass: Pass, spans: Sequences, words: Sequences, wide: (batch: Batch) => WideSpans): Tensor {
  return pass.floatInput("wide.mask", ["sentences", 1, spans.longest, words.longest], (batch) => {
    const [rows, columns] = [largest(wide(batch).perSentence), largest(sentenceLengths(batch))];
    const mask = new Float32Array(batch.sentences.length * rows * columns).fill(MASKED);
    const filled = batch.sentences.map(() => 0);
    for (const { sentence, start, end } of wide(batch).spans) {
      const row = (sentence * rows + filled[sentence]!++) * columns;
      mask.fill(0, row + start, row + end);
    }
    return floats(mask, [batch.sentences.length, 1, rows, columns]);
  });
}
