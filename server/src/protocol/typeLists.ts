/** "PER, LOC" as the command line and the launch form take it. */
export function parseTypes(text: string): string[] {
  return text.split(",").flatMap((type) => type.trim() || []);
}

/** "PERSON=PER, GPE=LOC", or undefined for anything else. */
export function parseRenamings(text: string): Record<string, string> | undefined {
  const pairs = text.split(",").map((pair) => pair.split("=").map((type) => type.trim()));
  const isValid = pairs.every((pair) => pair.length === 2 && !pair.includes(""));
  return isValid ? Object.fromEntries(pairs as [string, string][]) : undefined;
}
