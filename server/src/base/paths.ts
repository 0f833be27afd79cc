import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** On Windows, letter case and the kind of slash make no difference. Links are not followed. */
export function isAtOrUnder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The same once all links are followed. */
export function staysWithin(path: string, folder: string): boolean {
  return isAtOrUnder(realPathOf(path), realPathOf(folder));
}

/** The end of the path need not exist yet. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

/** Nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** A path as a project's files state it on every system: relative to the root, with forward slashes. */
export function projectPath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}
