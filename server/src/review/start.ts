import { dirname } from "node:path";
import { UserError } from "../base/errors";
import { absolutePath, foldersAbove, isAtOrUnder } from "../base/paths";
import { diskFiles } from "../formats/files";
import type { Corpus } from "../project/corpus";
import type { LabelledFiles } from "../project/read";
import { Workspace } from "../project/workspace";

/** Files that have no project yet get one in the folder that holds them all. */
export function workspaceFor(paths: readonly string[]): Workspace {
  const folders = paths.map((path) => (diskFiles.list(path) ? absolutePath(path) : dirname(absolutePath(path))));
  const around = [folders[0]!, ...foldersAbove(folders[0]!)].find((each) =>
    folders.every((folder) => isAtOrUnder(folder, each)),
  );
  return new Workspace({ folders: around === undefined ? [] : [around] });
}

/** The corpus of files that share one log. @throws UserError for files of several projects. */
export async function corpusOf({ files, workspace }: LabelledFiles): Promise<Corpus> {
  const other = files.find(({ project }) => project !== files[0]!.project);
  if (other) {
    throw new UserError(
      `These files belong to two projects, ${files[0]!.project.root} and ${other.project.root}.`,
      "Give those of one at a time.",
    );
  }
  const corpus = workspace.corpusAround(files.map(({ labels }) => labels.file));
  await corpus.loaded;
  corpus.update();
  return corpus;
}
