/** A run stores its paths relative to its project, so that it holds in a moved or copied one. */
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isAtOrUnder, projectPath } from "../base/paths";
import { findRoot } from "../config/config";
import type { RunSettings } from "../protocol/runs";
import { BUILTIN } from "./presets";

export function projectOf({ train }: Pick<RunSettings, "train">): string {
  return findRoot(train[0]!) ?? dirname(train[0]!);
}

export function withPaths(settings: RunSettings, convert: (path: string) => string): RunSettings {
  const { train, dev, test, encoder } = settings;
  const isFolder = encoder !== BUILTIN && (isAbsolute(encoder) || encoder.startsWith("."));
  const paths = { train: train.map(convert), dev: dev.map(convert), test: test.map(convert) };
  return { ...settings, ...paths, encoder: isFolder ? convert(encoder) : encoder };
}

/** With a leading dot, which tells an encoder's folder from a name on the hub. */
export function storedPath(project: string, path: string): string {
  const way = projectPath(project, path);
  return isAbsolute(way) || way.startsWith("../") ? way : `./${way}`;
}

/**
 * Where a path that a run has stored leads now.
 * @param project The way from the run to its project. Version 1 has none, and absolute paths.
 */
export function pathResolver(directory: string, project = "."): (stored: string) => string {
  const known = new Map<string, string>();
  const home = findRoot(directory);
  const locate = (stored: string): string => {
    const path = resolve(directory, project, stored);
    if (existsSync(path)) {
      // A run that has its twin in the project of its files is a copy, and so are the files beside it.
      const origin = isAbsolute(stored) && home !== undefined && !isAtOrUnder(path, home) ? findRoot(path) : undefined;
      const isCopy = origin !== undefined && existsSync(join(origin, relative(home!, resolve(directory))));
      return isCopy ? join(home!, relative(origin, path)) : path;
    }
    // The run or its project has moved: the longest end of the path that exists under today's project is the file.
    const parts = stored.split(/[\\/]/).filter((part) => part !== "..");
    const ends = parts.map((_, index) => join(home ?? dirname(resolve(directory)), ...parts.slice(index)));
    return ends.find((end) => existsSync(end)) ?? path;
  };
  return (stored) => known.get(stored) ?? known.set(stored, locate(stored)).get(stored)!;
}
