import { dirname, basename } from "node:path";
import { foldersAbove, isAtOrUnder } from "../base/paths";
import type { FileSource } from "../formats/files";

export const splitNames = ["train", "dev", "test"] as const;
export type Split = (typeof splitNames)[number];

/** As in `train.conll`, `en_dev.tsv` and `eng.testb`. */
const SPLIT_NAME = /(?<![a-z])(?:(train(?:ing)?)|(dev(?:el)?|val(?:id(?:ation)?)?|testa)|(testb?))(?![a-z])/i;

export function splitNamedIn(name: string): Split | undefined {
  const match = SPLIT_NAME.exec(name);
  return splitNames.find((_, index) => match?.[index + 1]);
}

/** For a file that nestling.json does not list. A name says dev or test only beside one that says train. */
export function splitByName(path: string, root: string, files: FileSource): Split {
  // Without a marker, a file's project is its own folder, which may itself be the split.
  const parts = [path, ...foldersAbove(path).filter((folder) => isAtOrUnder(folder, root))];
  for (const part of parts) {
    const split = splitNamedIn(basename(part));
    const hasTraining = (): boolean => !!files.list(dirname(part))?.some(({ name }) => splitNamedIn(name) === "train");
    if (split === "train" || (split && hasTraining())) return split;
  }
  return "train";
}
