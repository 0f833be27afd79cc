import type { Entity } from "../corpus/span";
import type { FileEvaluation } from "../protocol/report";
import { align, type Side } from "../scoring/alignment";
import { scoreNested, type Comparison } from "../scoring/nested";
import { withinByType } from "./analysis";
import { scoreTable } from "./scoreTable";

/** The part of a report that needs only labels and predictions, and no run. */
export function evaluate(comparisons: readonly Comparison[]): Pick<FileEvaluation, "scores" | "types"> {
  const rows = [...withinByType(comparisons)].map(([type, { gold, f1 }]) => ({
    type,
    innerEntities: gold,
    f1: gold > 0 ? { value: f1 } : undefined,
  }));
  return { scores: scoreTable([{ scores: scoreNested(comparisons), inside: [] }]), types: { rows } };
}

/** Another annotation's entities for each of our sentences, widened to our tokens and cut at our sentences' ends. */
export function inTokensOf(ours: Side, theirs: Side): Entity[][] {
  // With each of our tokens labelled by its sentence's index, the alignment tells which characters they cover.
  let count = 0;
  const documents = ours.documents.map(({ id, sentences }) => ({
    id,
    sentences: sentences.map(({ tokens }) => {
      const type = String(count++);
      return { tokens, entities: tokens.map((_, start) => ({ start, end: start + 1, type })) };
    }),
  }));
  const bySentence = Array.from({ length: count }, (): Entity[] => []);
  for (const { gold: allTokens, predicted } of align({ ...ours, documents }, theirs)) {
    for (const { start, end, type } of predicted) {
      const sentence = allTokens.find((token) => token.end > start)!.type;
      const tokens = allTokens.filter((token) => token.type === sentence);
      const first = tokens.findIndex((token) => token.end > start);
      bySentence[Number(sentence)]!.push({
        start: first,
        end: tokens.findLastIndex((token) => token.start < end) + 1,
        type,
      });
    }
  }
  return bySentence;
}
