import { describeDispute } from "../decisions/settle";
import type { Problem } from "../formats/annotatedFile";
import { sentenceAt } from "../formats/changes";
import { rangeOf } from "../formats/prose";
import { quote } from "../formats/wording";
import type { FileLabels } from "./labels";

/** What is wrong with a file's decisions: disputes, and decisions whose sentence has gone. */
export function decisionProblems({ file, decidedSentences, placement }: FileLabels): Problem[] {
  const shared = { path: file.textPath, severity: "warning", fixes: [] } as const;
  const disputes = decidedSentences.flatMap(({ at, labels }) =>
    labels.disputes.map((dispute) => ({
      ...shared,
      code: "dispute",
      range: rangeOf(sentenceAt(file.documents, at)!, dispute.entities[0]!),
      message: `Disputed, and so left out of the labels: ${describeDispute(dispute, labels.tokens)}. Settle it in the review.`,
    })),
  );
  const unplaced = placement.unplaced.map(({ verdict, type, text, author, time }) => ({
    ...shared,
    code: "unplaced-decision",
    range: { from: 0, to: 0 },
    message: `The sentence of a decision is no longer in this file: ${verdict} ${type} ${quote(text)}, by ${author} ${time.slice(0, 10)}. Restore the sentence, or take the decision back in the review.`,
  }));
  return [...disputes, ...unplaced];
}
