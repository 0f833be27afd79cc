import type { Score } from "../scoring/counts";
import type { NestedScores } from "../scoring/nested";
import { alignColumns, percent } from "./columns";

/** Within, out and overall scores in percent. With no gold entity to find, there is no score, rather than a zero. */
export function nestedTable({ within, out, overall }: NestedScores): string {
  const row = ([name, { precision, recall, f1, correct, predicted, gold }]: [string, Score]): (string | number)[] => {
    const percentages = [precision, recall, f1].map((share) => (gold === 0 ? "-" : percent(share)));
    return [name, ...percentages, correct, predicted, gold];
  };
  const header = ["", "precision", "recall", "F1", "correct", "predicted", "gold"];
  const table = alignColumns([header, ...Object.entries({ within, out, overall }).map(row)]);
  return within.gold > 0
    ? table
    : `${table}\nThe labels are flat, so inner predictions count against the overall score.`;
}
