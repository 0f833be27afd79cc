import type { LabelledSentence } from "../corpus/document";
import { isWithin } from "../corpus/nesting";
import { sameSpan, type Span } from "../corpus/span";
import { Forward } from "../models/forward";
import { groupByLength, type FrozenSource } from "../models/inference";
import type { TrainedModel } from "../models/modelFolder";
import { Random } from "../models/random";
import { row } from "../models/tableRows";
import { spansOf } from "../models/windows";
import type { SpanVector } from "../protocol/runs";
import type { Hardware } from "../runtime/session";

/** How many spans are kept of each of the four kinds: entity or not, within or out. */
const VECTORS_PER_KIND = 500;

/** A sample of spans with what the head classified for each, for the report's projection. */
export async function spanVectors(
  { model, weights }: TrainedModel,
  sentences: readonly LabelledSentence[],
  hardware: Hardware,
  frozen?: FrozenSource,
): Promise<SpanVector[]> {
  const random = new Random("vectors");
  const counts = new Map<string, number>();
  const windows = random.shuffled(sentences).flatMap(({ tokens, entities }) =>
    model.windows(tokens).flatMap((window) => {
      const describe = (span: Span): Omit<SpanVector, "vector"> & { span: Span } => {
        const inSentence = { start: span.start + window.offset, end: span.end + window.offset };
        const type = entities.find((entity) => sameSpan(entity, inSentence))?.type ?? null;
        return {
          span,
          text: window.words.slice(span.start, span.end).join(" "),
          type,
          within: isWithin(inSentence, entities),
        };
      };
      // Every entity, but only one other span of each kind a window, or the first few sentences would supply them all.
      const negativeKinds = new Set<string>();
      const spans = random.shuffled(spansOf(window, model.architecture.head.maxSpanWidth));
      const picked = spans.map(describe).filter(({ type, within }) => {
        const kind = [type === null, within].join();
        if (negativeKinds.has(kind) || counts.get(kind) === VECTORS_PER_KIND) return false;
        if (type === null) negativeKinds.add(kind);
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
        return true;
      });
      return picked.length > 0 ? [{ words: window.words, picked }] : [];
    }),
  );

  const forward = await Forward.compile((pass) => model.scores(pass).z, weights, hardware, !!frozen);
  const vectors: SpanVector[] = [];
  for (const group of groupByLength(windows)) {
    const spans = group.flatMap(({ picked }, sentence) => picked.map(({ span }) => ({ sentence, ...span })));
    const texts = group.map(({ words }) => words);
    const z = await forward.run({ sentences: texts, spans, frozen: frozen?.(texts) });
    group
      .flatMap(({ picked }) => picked)
      .forEach(({ text, type, within }, index) => {
        vectors.push({ text, type, within, vector: Array.from(row(z, index), (value) => Number(value.toFixed(3))) });
      });
  }
  await forward.dispose();
  return vectors;
}
