import { isAtOrUnder } from "../base/paths";
import { findRoot } from "../config/config";
import type { RunSummary } from "../protocol/runs";
import type { Audit, AuditItem } from "../review/audit";

/** The project whose audit and rules apply to a run: that of its corpus, as in training, or else its own. */
export function projectOf({ settings, directory }: RunSummary): string | undefined {
  return findRoot(settings.train[0]!) ?? findRoot(directory);
}

/** The audited entities from a run's own files. Those of another corpus say nothing about it. */
export function itemsOf(audit: Audit, { settings: { train, dev, test } }: RunSummary): AuditItem[] {
  return audit.items.filter(({ path }) => isFrom(path, [...train, ...dev, ...test]));
}

/** Whether a text was read from one of these files or folders, which may name the other half of its pair. */
export function isFrom(textPath: string, sources: readonly string[]): boolean {
  return sources.some((source) => isAtOrUnder(textPath, source) || isAtOrUnder(textPath, textHalfOf(source)));
}

/** Where the texts lie, if this is a file or folder of standoff annotations. */
function textHalfOf(source: string): string {
  if (/\.ann$/i.test(source)) return source.replace(/\.ann$/i, ".txt");
  const mirrored = source.replace(/^(.*[\\/])(?:annotated|ner)(?=[\\/]|$)/, "$1raw");
  // A .tsv with no such folder above it is a column file.
  return mirrored.replace(mirrored === source ? /\.out$/i : /\.(?:out|tsv)$/i, ".txt");
}
