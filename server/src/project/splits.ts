import { basename, dirname, join, relative } from "node:path";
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
  for (const part of [path, ...foldersAbove(path)]) {
    const split = splitNamedIn(basename(part));
    // Without a marker, a file's project is its own folder. Above that, only a twin such as train/en beside test/en counts.
    const isInProject = isAtOrUnder(part, root);
    const isTraining = ({ name }: { name: string }): boolean =>
      splitNamedIn(name) === "train" && (isInProject || !!files.list(join(dirname(part), name, relative(part, root))));
    if (split === "train" || (split && files.list(dirname(part))?.some(isTraining))) return split;
  }
  return "train";
}
