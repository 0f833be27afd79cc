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
  return audit.items.filter(({ path }) => isFrom(path, [...train, ...dev, ...test]));
}

/** Whether a text was read from one of these files or folders, which may name the other half of its pair. */
export function isFrom(textPath: string, sources: readonly string[]): boolean {
  const eitherHalf = (path: string): string =>
    path.replace(/\.(ann|out)$/, ".txt").replace(/(?<=[\\/])annotated(?=[\\/]|$)/, "raw");
  return sources.some((source) => isAtOrUnder(eitherHalf(textPath), eitherHalf(source)));
}

function isAtOrUnder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
