/** Judging inner predictions with no inner labels (Lee and Liu, 2003). */
import type { LabelledSentence } from "../../server/src/corpus/document";
import { isWithin, outermost } from "../../server/src/corpus/nesting";
import type { Entity } from "../../server/src/corpus/span";
import type { Lexicon } from "../../server/src/review/lexicon";
import { ratio } from "../../server/src/scoring/counts";
import { scoreNested, type Comparison } from "../../server/src/scoring/nested";

const [LEAST_SHARE, LEAST_LABELS] = [0.8, 2];

/** The outermost labels, and inside them every text that is nearly always an entity where it stands alone. */
export function withKnownPositives({ tokens, entities }: LabelledSentence, lexicon: Lexicon): Entity[] {
  const outer = outermost(entities);
  const known = lexicon.phrases
    .matches(tokens)
    .filter((match) => isWithin(match, outer))
    .flatMap(({ start, end, usage }) =>
      [...usage.labels]
        .filter(([, labels]) => labels >= Math.max(LEAST_LABELS, LEAST_SHARE * usage.occurrences))
        .map(([type]) => ({ start, end, type })),
    );
  return [...outer, ...known];
}

/** Proportional to precision times recall, if the known positives are a fair sample of all. */
export function standInForF1(comparisons: readonly Comparison[]): number {
  const { recall, predicted } = scoreNested(comparisons).within;
  return ratio(recall ** 2, predicted);
}
