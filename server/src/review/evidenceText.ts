import type { Share } from "./proposals";
import type { Suggestion } from "./ranking";

/** Why something is suggested, as short plain-text phrases: "labelled LOC 41 times elsewhere". */
export function describeEvidence({ type, end, outer, evidence }: Suggestion): string[] {
  const { probability, phrase, stemmed, added } = evidence;
  const reasons: string[] = [];
  if (phrase) reasons.push(labelledElsewhere(phrase, type));
  else if (stemmed) reasons.push(`other forms ${labelledElsewhere(stemmed, type)}`);
  if (added) reasons.push(`added as ${type} inside other entities ${times(added.labelled)}`);
  if (probability !== undefined) reasons.push(`the model gives it ${Math.round(100 * probability)}%`);
  if (!outer) reasons.push("nothing is labelled here");
  else if (type === outer.type && end === outer.end) reasons.push(`but it may be only the end of this ${type}`);
  return reasons;
}

function labelledElsewhere({ labelled, occurrences }: Share, type: string): string {
  const exceptions = occurrences - labelled;
  return `labelled ${type} ${times(labelled)} elsewhere${exceptions > 0 ? `, and ${times(exceptions)} not` : ""}`;
}

function times(count: number): string {
  return count === 1 ? "once" : `${count.toLocaleString("en")} times`;
}
