import { entityOf } from "../decisions/settle";
import type { CorpusSentence } from "../project/corpus";
import type { Question } from "../protocol/questions";
import type { Asked } from "./questions";

/** All that whoever answers may see of a question. */
export function shown(
  { kind, mentions, examples, pattern, sides, evidence }: Asked,
  id: string,
  documentIdOf: (sentence: CorpusSentence) => string,
): Question {
  return {
    id,
    kind,
    mentions,
    pattern,
    examples: examples.map(({ sentence, outer, proposed }) => ({
      doc_id: documentIdOf(sentence),
      tokens: sentence.tokens,
      outer: entityOf(outer),
      proposed: proposed.map((each) => ({ ...each, score: Math.round(1000 * each.score) / 1000 })),
    })),
    sides,
    evidence,
  };
}
