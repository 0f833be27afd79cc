import { sameEntity, type Candidate } from "../corpus/span";
import type { Lexicon } from "./lexicon";
import type { Usage } from "./phrases";
import type { Suggestion } from "./ranker";

/** Why something is suggested, as short plain-text phrases: "labelled LOC 41 times elsewhere". */
export function describeEvidence(
  suggestion: Suggestion,
  tokens: readonly string[],
  lexicon: Lexicon,
  predictions: readonly Candidate[] | undefined,
): string[] {
  const { type, start, end, outer } = suggestion;
  const [spelt, stemmed] = [lexicon.phrases, lexicon.stemmed].map((phrases) =>
    phrases.usageOf(lexicon.words.of(tokens.slice(start, end))),
  );
  const probability = predictions?.find((prediction) => sameEntity(prediction, suggestion))?.probability;
  const reasons: string[] = [];
  if (spelt?.labels.has(type)) reasons.push(labelledElsewhere(spelt, type));
  else if (stemmed?.labels.has(type)) reasons.push(`other forms ${labelledElsewhere(stemmed, type)}`);
  else if (outer) reasons.push("never labelled on its own, but like others in its words and its place");
  if (probability !== undefined) reasons.push(`the model gives it ${Math.round(100 * probability)}%`);
  if (!outer) reasons.push("nothing is labelled here");
  else if (type === outer.type && end === outer.end) reasons.push(`but it may be only the end of this ${type}`);
  return reasons;
}

function labelledElsewhere({ labels, occurrences }: Usage, type: string): string {
  const labelled = labels.get(type)!;
  const exceptions = occurrences - labelled;
  return `labelled ${type} ${times(labelled)} elsewhere${exceptions > 0 ? `, and ${times(exceptions)} not` : ""}`;
}

function times(count: number): string {
  return count === 1 ? "once" : `${count.toLocaleString("en")} times`;
}
