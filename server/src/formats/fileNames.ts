import { basename, extname, join } from "node:path";
import type { FileSource } from "./files";

/** With its dot, and in small letters. */
export function extensionOf(path: string): string {
  return extname(path).toLowerCase();
}

export function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** The path of a file of this name, whose extension may also be in capitals. */
export function existingFile(files: FileSource, folder: string, stem: string, extension: string): string | undefined {
  return [extension, extension.toUpperCase()].map((each) => join(folder, stem + each)).find((path) => files.read(path));
}
