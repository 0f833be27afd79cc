import { join, relative, sep } from "node:path";
import { diskFiles, type FolderEntry } from "../../formats/files";
import type { CorpusChoice } from "../../protocol/runsPanel";
import { isRun } from "../../runs/store";

const DEEPEST = 3;
const MOST_FOLDERS = 2000;
const PAIR_FOLDERS = ["raw", "annotated"];

/** The usual names of the splits, as in `train.conll`, `en_dev.tsv` and `eng.testb`. */
const TRAIN = /(?<![a-z])train(?![a-z])/i;
const OTHER_SPLITS = { dev: ["dev", "devel", "valid", "validation", "val", "testa"], test: ["test", "testb"] };

/** Runs that the command line's `--out` put outside .nestling. Other tools write a run.json too, but no such log. */
export function findRuns(root: string): string[] {
  return foldersNear(root)
    .filter(({ path, entries }) => entries.some(({ name }) => name === "events.jsonl") && isRun(path))
    .map(({ path }) => path);
}

/** Files or folders named for training that have a dev or test sibling, for a project that lists no corpora. */
export function guessCorpora(root: string): CorpusChoice[] {
  return foldersNear(root).flatMap(({ path, entries }) => {
    const names = new Map(entries.map(({ name }) => [name.toLowerCase(), name]));
    const fromRoot = (name: string): string => inProject(root, join(path, name));
    return entries.flatMap(({ name }) => {
      if (!TRAIN.test(name) || /\.(py|ipynb|sh|js|ts|log|ann|ya?ml|cfg)$/.test(name)) return [];
      const sibling = (words: readonly string[]): string[] =>
        words
          .flatMap((word) => names.get(name.replace(TRAIN, word).toLowerCase()) ?? [])
          .slice(0, 1)
          .map(fromRoot);
      const [dev, test] = [sibling(OTHER_SPLITS.dev), sibling(OTHER_SPLITS.test)];
      return dev.length + test.length > 0 ? [{ name: fromRoot(name), train: [fromRoot(name)], dev, test }] : [];
    });
  });
}

/** The folders of BSNLP texts in one language: `topic/raw/pl` and `raw/topic/pl`. */
export function languageFolders(root: string): string[] {
  const leaves = (folder: string, depth: number): string[] => {
    const inside = depth > 0 ? entriesOf(folder).filter(({ isFolder }) => isFolder) : [];
    return inside.length === 0 ? [folder] : inside.flatMap(({ name }) => leaves(join(folder, name), depth - 1));
  };
  return foldersNear(root)
    .filter(({ entries }) => PAIR_FOLDERS.every((side) => entries.some(({ name }) => name === side)))
    .flatMap(({ path }) => leaves(join(path, "raw"), 2))
    .map((folder) => inProject(root, folder))
    .sort();
}

function inProject(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

function foldersNear(root: string): { path: string; entries: readonly FolderEntry[] }[] {
  const folders = [{ path: root, depth: 0, entries: entriesOf(root) }];
  for (const { path, depth, entries } of folders) {
    for (const { name, isFolder } of depth < DEEPEST ? entries : []) {
      if (!isFolder || name.startsWith(".") || name === "node_modules" || folders.length >= MOST_FOLDERS) continue;
      folders.push({ path: join(path, name), depth: depth + 1, entries: entriesOf(join(path, name)) });
    }
  }
  return folders;
}

function entriesOf(folder: string): readonly FolderEntry[] {
  try {
    return diskFiles.list(folder) ?? [];
  } catch {
    return []; // A folder that we may not read holds nothing of ours.
  }
}
