import { z } from "zod";
import { UserError } from "../base/errors";
import { jsonOf } from "../base/storedJson";
import { sentenceKeySchema } from "./sentenceKeys";

export const DECISIONS_VERSION = 1;

const stamp = {
  version: z.literal(DECISIONS_VERSION),
  id: z.string(),
  /** Shared by the lines of one action, which are undone together. */
  step: z.string(),
  time: z.string(),
  author: z.string(),
};

const decisionSchema = z.object({
  ...stamp,
  verdict: z.enum(["accept", "reject"]),
  text: z.string(),
  type: z.string(),
  start: z.int().nonnegative(),
  end: z.int().positive(),
  /** The file that holds the text, relative to the project's root, with forward slashes. */
  file: z.string(),
  sentence: sentenceKeySchema,
  /** The accept was written into the corpus, so it lasts only as long as the corpus keeps that label. */
  inCorpus: z.boolean().optional(),
  /** The accepted entity was not suggested: the author added it, or changed the type or span of a suggestion. */
  added: z.boolean().optional(),
  /** Earlier decisions on the span that the author knew of. Opposed decisions made unawares are a disagreement. */
  overrules: z.array(z.string()).optional(),
});

const takeBackSchema = z.object({ ...stamp, verdict: z.literal("take-back"), of: z.string() });

const lineSchema = z.discriminatedUnion("verdict", [decisionSchema, takeBackSchema]);

export type Decision = z.infer<typeof decisionSchema>;

/** A decision before it is recorded. */
export type DecisionDraft = Omit<Decision, keyof typeof stamp>;

/** The file only grows, and its meaning does not depend on the order of its lines, so git may merge it by union. */
export type DecisionLine = z.infer<typeof lineSchema>;

export interface DecisionProblem {
  /** From 1. */
  readonly line: number;
  readonly message: string;
}

const CONFLICT_MARKER = /^(<{7}|\|{7}|={7}|>{7})( |$)/;

/** Reads every readable line, on both sides of a merge conflict too, and names the others. */
export function parseDecisionLines(text: string, path: string): { lines: DecisionLine[]; problems: DecisionProblem[] } {
  const lines: DecisionLine[] = [];
  const problems: DecisionProblem[] = [];
  for (const [index, source] of text.split("\n").entries()) {
    const trimmed = source.trim();
    if (trimmed === "") continue;
    const json = jsonOf(trimmed);
    const line = lineSchema.safeParse(json);
    if (line.success) lines.push(line.data);
    else if (z.object({ version: z.number().gt(DECISIONS_VERSION) }).safeParse(json).success) {
      throw new UserError(`${path}:${index + 1} was written by a newer Nestling.`, "Update Nestling to use it.");
    } else {
      const message = CONFLICT_MARKER.test(trimmed)
        ? "This is a git conflict marker. The decisions on both sides count, so delete only the markers."
        : "This line is not a decision and was skipped. Mend or delete it.";
      problems.push({ line: index + 1, message });
    }
  }
  return { lines, problems };
}
