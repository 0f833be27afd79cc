import { isAbsolute, relative, sep } from "node:path";
import { findRoot } from "../config/config";
import type { RunSummary } from "../protocol/runs";
import type { Audit, AuditItem } from "../review/audit";

/** The project whose audit and rules apply to a run: that of its corpus, as in training, or else its own. */
export function projectOf({ settings, directory }: RunSummary): string | undefined {
  return findRoot(settings.train[0]!) ?? findRoot(directory);
}

/** The audited entities from a run's own files. Those of another corpus say nothing about it. */
export function itemsOf(audit: Audit, { settings: { train, dev, test } }: RunSummary): AuditItem[] {
  const sources = [...train, ...dev, ...test];
  return audit.items.filter(({ path }) => sources.some((source) => isAtOrUnder(path, source)));
}

export function isAtOrUnder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
