import { basename } from "node:path";
import { sentencesOf } from "../corpus/document";
import type { AnnotatedFile, Problem } from "../formats/annotatedFile";
import { counted, quote } from "../formats/wording";
import type { Split } from "./splits";

/** One problem for each dev or test file that has sentences of the training files. A run leaves them out of training. */
export function sharedSentences(files: readonly (AnnotatedFile & { readonly split: Split })[]): Problem[] {
  const trainedOn = new Map<string, string>();
  for (const { documents, textPath } of files.filter(({ split }) => split === "train")) {
    for (const { tokens } of sentencesOf(documents)) trainedOn.set(tokens.join(" "), textPath);
  }
  return files.flatMap(({ documents, textPath: path, split }): Problem[] => {
    const shared =
      split === "train" ? [] : sentencesOf(documents).filter(({ tokens }) => trainedOn.has(tokens.join(" ")));
    // A dateline or a lone quotation mark would hide what matters.
    const [longest] = shared.toSorted((a, b) => b.tokens.length - a.tokens.length);
    if (!longest) return [];
    const text = longest.tokens.join(" ");
    const message = `This ${split} file shares ${counted(shared.length, "sentence")} with the training files. The longest is in ${basename(trainedOn.get(text)!)}: ${quote(text)}.`;
    return [{ path, range: longest.tokenRanges[0]!, severity: "warning", code: "shared-sentence", message, fixes: [] }];
  });
}
