import type { FileEvaluation } from "../protocol/report";
import type { Lexicon } from "../review/lexicon";
import { scoreNested } from "../scoring/nested";
import { withinByType } from "./analysis";
import { listErrors, type PlacedComparison } from "./errors";
import { scoreTable } from "./scoreTable";

/** The part of a report that needs only labels and predictions, and no run. */
export function evaluate(
  comparisons: readonly PlacedComparison[],
  lexicon?: Lexicon,
): Pick<FileEvaluation, "scores" | "types" | "errors"> {
  const rows = [...withinByType(comparisons)].map(([type, { gold, f1 }]) => ({
    type,
    innerEntities: gold,
    f1: gold > 0 ? { value: f1 } : undefined,
  }));
  return {
    scores: scoreTable([{ scores: scoreNested(comparisons), inside: [] }]),
    types: { rows },
    errors: listErrors(comparisons, lexicon),
  };
}
