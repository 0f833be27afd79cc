import { resolve, sep } from "node:path";
import { sentencesOf } from "../corpus/document";
import type { AnnotatedFile, Problem } from "./annotatedFile";
import { quote } from "./wording";

export interface Splits {
  readonly train: readonly AnnotatedFile[];
  readonly dev: readonly AnnotatedFile[];
  readonly test: readonly AnnotatedFile[];
}

/** Sentences of the dev and test files that are also trained on. They flatter every score. */
export function sharedSentences(splits: Splits): Problem[] {
  const trainedOn = new Map<string, string>();
  for (const { documents, textPath } of splits.train) {
    for (const { tokens } of sentencesOf(documents)) trainedOn.set(tokens.join(" "), textPath);
  }
  return (["dev", "test"] as const).flatMap((split) =>
    splits[split].flatMap(({ documents, textPath: path, format }) =>
      documents.flatMap(({ sentences, prose }) =>
        sentences.flatMap((sentence): Problem[] => {
          const text = sentence.tokens.join(" ");
          if (!trainedOn.has(text)) return [];
          const range = format === "jsonl" && prose !== undefined ? { from: 0, to: 0 } : sentence.tokenRanges[0]!;
          const message = `This ${split} sentence is also in the training file ${trainedOn.get(text)}: ${quote(text)}.`;
          return [{ path, range, severity: "warning", code: "shared-sentence", message, fixes: [] }];
        }),
      ),
    ),
  );
}

const SPLIT_NAME = /(?<![a-z])(?:(train(?:ing)?)|(dev(?:el)?|val(?:id(?:ation)?)?|testa)|(testb?))(?![a-z])/i;

/** Splits as the names of files and folders give them, leaving aside the folders that all files share. */
export function splitsByName(files: readonly AnnotatedFile[]): Splits {
  const paths = files.map((file) => resolve(file.textPath).split(sep));
  const shared = paths[0]?.findIndex((name, depth) => paths.some((path) => path[depth] !== name)) ?? -1;
  const matches = paths.map((path) =>
    path
      .slice(shared)
      .map((name) => SPLIT_NAME.exec(name))
      .find(Boolean),
  );
  const named = (group: number): AnnotatedFile[] => files.filter((_, index) => matches[index]?.[group]);
  return { train: named(1), dev: named(2), test: named(3) };
}
