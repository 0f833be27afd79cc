import { join } from "node:path";
import { UserError } from "../base/errors";
import type { FileSource } from "./files";

/** Deep enough for any corpus, and an end to links that lead in a circle. */
const DEEPEST_FOLDER = 12;

/** Never annotations, and often too large to read just to find that out. */
const BINARY =
  /\.(?:zip|t?gz|bz2|xz|zst|7z|tar|jar|vsix|png|jpe?g|gif|pdf|docx?|xlsx?|safetensors|onnx|bin|pt|pth|ckpt|h5|np[yz]|pkl|parquet|arrow|spacy|so|dll|exe|pyc|mp[34]|wav)$/i;

/** The file itself, or the files under a folder that could hold annotations, sorted. None is read. */
export function listFiles(path: string, files: FileSource): string[] {
  if (files.list(path)) return [...walk(path, files, 0)];
  if (files.read(path)) return [path];
  throw new UserError(`${path} does not exist.`, "Check the path.");
}

function* walk(folder: string, files: FileSource, depth: number): Generator<string> {
  for (const { name, isFolder } of files.list(folder) ?? []) {
    // A trailing ~ and these endings mark the copies that editors and merges leave behind.
    if (/^\.|^(?:node_modules|__MACOSX|__pycache__)$|~$|\.(?:bak|orig)$/.test(name)) continue;
    if (isFolder && depth < DEEPEST_FOLDER) yield* walk(join(folder, name), files, depth + 1);
    else if (!isFolder && !BINARY.test(name)) yield join(folder, name);
  }
}
