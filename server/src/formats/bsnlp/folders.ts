import { basename, dirname, join, relative, resolve } from "node:path";
import type { FileSource, FolderEntry } from "../files";
import { idOf } from "./rows";

const LANGUAGE_CODE = /^[a-z]{2}$/i;
const SIDES = ["raw", "annotated", "ner"];

/** The folder named `raw`, `annotated` or `ner` that a file lies in, at most three levels up. */
interface Side {
  readonly name: string;
  readonly parent: string;
  /** The folders between it and the file. */
  readonly below: readonly string[];
}

export function sideOf(path: string): Side | undefined {
  const start = resolve(dirname(path));
  const below: string[] = [];
  for (let folder = start; below.length < 3; folder = dirname(folder)) {
    const name = basename(folder);
    if (SIDES.includes(name)) return { name, parent: join(dirname(path), relative(start, dirname(folder))), below };
    below.unshift(name);
  }
  return undefined;
}

/** From `topic/raw/pl`, `raw/topic/pl`, or a system's `topic/pl`. */
export function originOf(path: string, statedLanguage = "und"): { topic: string; language: string } {
  const folders = resolve(dirname(path))
    .split(/[\\/]/)
    .filter((name) => !SIDES.includes(name));
  const last = folders.at(-1) ?? "";
  const language = LANGUAGE_CODE.test(last) || last === statedLanguage ? folders.pop()! : statedLanguage;
  return { topic: folders.at(-1) || "corpus", language: language.toLowerCase() };
}

/** The same place under a sibling of `raw` or `annotated`. 2017 spells a language `PL` on one side, `pl` on the other. */
export function mirrorFolder(side: Side, sibling: string, files: FileSource): string | undefined {
  let folder = join(side.parent, sibling);
  for (const wanted of side.below) {
    const names = files.list(folder)?.map((entry) => entry.name) ?? [];
    const name = names.includes(wanted) ? wanted : names.find((other) => other.toLowerCase() === wanted.toLowerCase());
    if (name === undefined) return undefined;
    folder = join(folder, name);
  }
  return folder;
}

/** A listing that is remembered is searched once, however many files look for their partner in it. */
const namesById = new WeakMap<readonly FolderEntry[], Map<string, string>>();

/** The file of a folder whose first line is this id. A file of the same name is tried first. */
export function findById(folder: string, id: string, likelyNames: string[], files: FileSource): string | undefined {
  const idIn = (name: string): string | undefined => {
    const source = files.read(join(folder, name));
    return source && idOf(source.text);
  };
  let name = likelyNames.find((likely) => idIn(likely) === id);
  const entries = name === undefined ? files.list(folder) : undefined;
  if (entries && !namesById.has(entries)) {
    const texts = entries.filter((entry) => !entry.isFolder && /\.(?:txt|out)$/i.test(entry.name));
    namesById.set(entries, new Map(texts.map(({ name }) => [idIn(name) ?? "", name])));
  }
  if (entries) name = namesById.get(entries)!.get(id);
  return name === undefined ? undefined : join(folder, name);
}
