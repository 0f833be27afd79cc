import type { Suggestion } from "./ranking";

/** Why something is suggested, as short plain-text phrases: "labelled LOC 41 times elsewhere". */
export function describeEvidence({ type, evidence }: Suggestion): string[] {
  return evidence.lexicon ? [`labelled ${type} ${evidence.lexicon.labelled} times elsewhere`] : [];
}
