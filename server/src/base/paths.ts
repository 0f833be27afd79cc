import { dirname, isAbsolute, relative, sep } from "node:path";

/** On Windows, letter case and the kind of slash make no difference. Links are not followed. */
export function isAtOrUnder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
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
