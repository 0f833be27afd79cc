import { join } from "node:path";
import { UserError } from "../base/errors";
import { isAtOrUnder, realPathOf } from "../base/paths";
import type { FileSource } from "./files";

/** Never annotations, and often too large to read just to find that out. */
const BINARY =
  /\.(?:zip|t?gz|bz2|xz|zst|7z|tar|jar|vsix|png|jpe?g|gif|pdf|docx?|xlsx?|safetensors|onnx|bin|pt|pth|ckpt|h5|np[yz]|pkl|parquet|arrow|spacy|so|dll|exe|pyc|mp[34]|wav)$/i;

/** The file itself, or the files under a folder that could hold annotations, sorted. None is read. */
export function listFiles(path: string, files: FileSource): string[] {
  if (files.list(path)) return [...walk(path, files, [realPathOf(path)])];
  if (files.read(path)) return [path];
  throw new UserError(`${path} does not exist.`, "Check the path.");
}

/** @param entered The real paths of the first folder and of those reached by links. A link to or around one is a repeat. */
function* walk(folder: string, files: FileSource, entered: string[]): Generator<string> {
  for (const { name, isFolder, linksTo } of files.list(folder) ?? []) {
    // A trailing ~ and these endings mark the copies that editors and merges leave behind.
    if (/^\.|^(?:node_modules|__MACOSX|__pycache__)$|~$|\.(?:bak|orig)$/.test(name)) continue;
    if (isFolder && linksTo !== undefined) {
      if (entered.some((real) => isAtOrUnder(linksTo, real) || isAtOrUnder(real, linksTo))) continue;
      entered.push(linksTo);
    }
    const path = join(folder, name);
    if (isFolder && !isRun(path, files)) yield* walk(path, files, entered);
    else if (!isFolder && !BINARY.test(name)) yield path;
  }
}

/** A run keeps scored copies of sentences, which are no further corpus. */
function isRun(folder: string, files: FileSource): boolean {
  return files.list(folder)?.filter(({ name }) => name === "run.json" || name === "events.jsonl").length === 2;
}
