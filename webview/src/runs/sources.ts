import type { CorpusChoice, LaunchOptions } from "../../../server/src/protocol/runsPanel";

export const splitNames = ["train", "dev", "test"] as const;
export type SplitName = (typeof splitNames)[number];
export type Splits = Pick<CorpusChoice, SplitName>;

/** What can be ticked: the project's corpora, then each other file or folder, which may serve as any split. */
export function sourcesOf(
  { corpora, folders }: Pick<LaunchOptions, "corpora" | "folders">,
  chosen: Splits,
): CorpusChoice[] {
  const others = splitNames.flatMap((split) => {
    const ticked = corpora.filter((corpus) => isTicked(corpus, split, chosen));
    return chosen[split].filter((path) => !ticked.some((corpus) => corpus[split].includes(path)));
  });
  const loose = [...new Set([...folders, ...others.sort()])];
  return [...corpora, ...loose.map((path) => ({ name: path, train: [path], dev: [path], test: [path] }))];
}

export function isTicked(source: CorpusChoice, split: SplitName, chosen: Splits): boolean {
  return source[split].length > 0 && source[split].every((path) => chosen[split].includes(path));
}

/** A file is in one split at most, so a tick takes it out of the others. */
export function tick(chosen: Splits, split: SplitName, paths: readonly string[], on: boolean): Splits {
  const after = (name: SplitName): string[] => [
    ...chosen[name].filter((path) => !paths.includes(path)),
    ...(on && name === split ? paths : []),
  ];
  return { train: after("train"), dev: after("dev"), test: after("test") };
}
