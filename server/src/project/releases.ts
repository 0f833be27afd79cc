import { basename, dirname, join } from "node:path";
import { absolutePath, isAtOrUnder } from "../base/paths";
import type { AnnotatedFile } from "../formats/annotatedFile";
import type { FileSource } from "../formats/files";
import { splitNames } from "./splits";

/** A release is known by these words in its dataset card. */
export const RELEASE_OPENING = "A corpus of nested named entities. Each line of a split is one sentence.";

/** Whether a file is part of a release that none of these paths names. It holds a corpus's sentences a second time. */
export function isInUnnamedRelease({ textPath }: AnnotatedFile, named: Iterable<string>, files: FileSource): boolean {
  const folder = dirname(absolutePath(textPath));
  return (
    splitNames.some((split) => basename(textPath) === `${split}.jsonl`) &&
    ![...named].some((path) => isAtOrUnder(absolutePath(path), folder)) &&
    !!files.read(join(folder, "README.md"))?.text.includes(RELEASE_OPENING)
  );
}

/** The folders of such releases, unless there is nothing else. */
export function releasesAmong(read: readonly AnnotatedFile[], given: readonly string[], files: FileSource): string[] {
  const released = read.filter((file) => isInUnnamedRelease(file, given, files));
  return released.length === read.length
    ? []
    : [...new Set(released.map(({ textPath }) => dirname(absolutePath(textPath))))];
}

export function withoutFolders(files: FileSource, hidden: readonly string[]): FileSource {
  return {
    read: (path) => files.read(path),
    list: (folder) => files.list(folder)?.filter(({ name }) => !hidden.includes(absolutePath(folder, name))),
  };
}
