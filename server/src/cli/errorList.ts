import { sentencesOf } from "../corpus/document";
import type { Entity } from "../corpus/span";
import type { Problem } from "../formats/annotatedFile";
import { quote } from "../formats/wording";
import type { LabelledFile } from "../project/read";
import type { Stretch } from "../scoring/alignment";
import { differencesBetween } from "../scoring/differences";
import { locate } from "./input";

interface Named {
  readonly type: string;
  readonly text: string;
}

/** A difference between gold and predicted entities, at its place in the gold files. */
export interface LocatedError {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly kind: "missed" | "spurious" | "type" | "boundary";
  readonly gold: Named | null;
  readonly predicted: Named | null;
  readonly context: string;
}

const CONTEXT_WORDS = 5;

export function locateErrors(
  stretches: readonly Stretch[],
  files: readonly LabelledFile[],
  given: readonly string[],
): LocatedError[] {
  const sentences = files.flatMap(({ documents, textPath: path }) =>
    sentencesOf(documents).map((sentence) => ({ path, sentence })),
  );
  const found = stretches.flatMap(({ gold, predicted, text, goldTokens }) =>
    differencesBetween(gold, predicted).map(({ kind, first, second }) => {
      const named = ({ start, end, type }: Entity): Named => {
        const cuts = [start, ...goldTokens.map(({ offset }) => offset).filter((at) => start < at && at < end), end];
        return {
          type,
          text: cuts
            .slice(1)
            .map((to, index) => text.slice(cuts[index], to))
            .join(" "),
        };
      };
      const { start, end } = first ?? second!;
      const { sentenceIndex, tokenIndex } = goldTokens.findLast(({ offset }) => offset <= start)!;
      const width = goldTokens.filter(({ offset }) => start < offset && offset < end).length + 1;
      const { path, sentence } = sentences[sentenceIndex]!;
      const place: Problem = {
        path,
        range: sentence.tokenRanges[tokenIndex]!,
        severity: "info",
        code: kind,
        message: "",
        fixes: [],
      };
      const error = {
        kind: kind !== "presence" ? kind : first ? "missed" : "spurious",
        gold: first ? named(first) : null,
        predicted: second ? named(second) : null,
        context: sentence.tokens
          .slice(Math.max(0, tokenIndex - CONTEXT_WORDS), tokenIndex + width + CONTEXT_WORDS)
          .join(" "),
      } as const;
      return { place, error };
    }),
  );
  return locate(
    found.map(({ place }) => place),
    given,
  ).map(({ file, line, column }, index) => ({ file, line, column, ...found[index]!.error }));
}

export function formatError({ file, line, column, kind, gold, predicted, context }: LocatedError): string {
  const sides = Object.entries({ gold, predicted }).flatMap(([side, entity]) =>
    entity ? `${side} ${entity.type} ${quote(entity.text)}` : [],
  );
  return `${file}:${line}:${column}: ${kind}: ${sides.join(", ")}, in: ${context}`;
}
