import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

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
  if (!existsSync(path)) return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  try {
    return realpathSync.native(path);
  } catch {
    // Only the native call gives the disk's letter case, but on Windows it can fail, as for a very long path.
    return realpathSync(path);
  }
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

/** The spelling in which paths are compared. An editor's URIs give `c:\`, and the command line mostly `C:\`. */
export function absolutePath(...parts: string[]): string {
  const path = resolve(...parts);
  return path[1] === ":" ? path[0]!.toLowerCase() + path.slice(1) : path;
}

/** Changes whenever the file or folder does. Empty when there is none. */
export function stampOnDisk(path: string): string {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status ? `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}` : "";
  } catch {
    return "";
  }
}
