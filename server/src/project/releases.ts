import { basename, dirname, join } from "node:path";
import { absolutePath, isAtOrUnder } from "../base/paths";
import type { AnnotatedFile } from "../formats/annotatedFile";
import type { FileSource } from "../formats/files";
import { splitNames } from "./splits";

/** A release is known by these words in its dataset card. */
export const RELEASE_OPENING = "A corpus of nested named entities. Each line of a split is one sentence.";

/** Releases that were only found by looking through a corpus's folder. They hold its sentences a second time. */
export function releasesAmong(read: readonly AnnotatedFile[], given: readonly string[], files: FileSource): string[] {
  const paths = read.map(({ textPath }) => absolutePath(textPath));
  const splits = paths.filter((path) => splitNames.some((split) => basename(path) === `${split}.jsonl`));
  const releases = [...new Set(splits.map((path) => dirname(path)))].filter(
    (folder) =>
      !given.some((path) => isAtOrUnder(absolutePath(path), folder)) &&
      files.read(join(folder, "README.md"))?.text.includes(RELEASE_OPENING),
  );
  return paths.every((path) => releases.includes(dirname(path))) ? [] : releases;
}

export function withoutFolders(files: FileSource, hidden: readonly string[]): FileSource {
  return {
    read: (path) => files.read(path),
    list: (folder) => files.list(folder)?.filter(({ name }) => !hidden.includes(absolutePath(folder, name))),
  };
}
