/** The lines of the log. It only grows, and its meaning does not depend on their order, so git may merge it by union. */
import { z } from "zod";
import { UserError } from "../base/errors";
import { jsonOf } from "../base/storedJson";
import { ruleSchema } from "../corpus/rules";
import { sentenceKeySchema } from "./sentenceKeys";

/** Version 1 had only accepts, rejects and take-backs, which mean the same today. */
export const LOG_VERSION = 2;

const stamp = {
  version: z.literal([1, LOG_VERSION]),
  id: z.string(),
  /** Shared by the lines of one action, which are undone together. */
  step: z.string(),
  time: z.string(),
  author: z.string(),
};

export const entitySchema = z.object({ start: z.int().nonnegative(), end: z.int().positive(), type: z.string() });

const blindSchema = z.object({
  /** The chance that this mention was the one drawn. Absent for a card that was not drawn from the whole corpus. */
  chance: z.number().positive().optional(),
  /** How many errors the whole corpus was expected to hold then. */
  risk: z.number().positive().optional(),
  /** The labels and suggestions that stood inside it. */
  stood: z.array(entitySchema.extend({ suggested: z.boolean().optional() })).optional(),
});

const decisionSchema = z.object({
  ...stamp,
  /** The entity is one, is none, or is an outer entity that holds `inner` and nothing else. */
  verdict: z.enum(["accept", "reject", "complete"]),
  text: z.string(),
  ...entitySchema.shape,
  inner: z.array(entitySchema).optional(),
  /** The file that holds the text, relative to the project's root, with forward slashes. */
  file: z.string(),
  sentence: sentenceKeySchema,
  /** The step added or removed this label in the corpus, so the decision lasts only as long as that change. */
  inCorpus: z.boolean().optional(),
  /** The author did not read this mention: the answer was about others like it. */
  inBulk: z.boolean().optional(),
  /** A reject otherwise covers the span with any type. */
  typeOnly: z.boolean().optional(),
  /** The accepted label was there already. The decision lasts as long as the label, and undoing it leaves the label. */
  confirms: z.boolean().optional(),
  /** The author saw no proposal. */
  blind: blindSchema.optional(),
  /** Opposed decisions that the author knew of. Those that were made unawares are a dispute. */
  overrules: z.array(z.string()).optional(),
});

const lineSchema = z.discriminatedUnion("verdict", [
  decisionSchema,
  z.object({
    ...stamp,
    verdict: z.literal("take-back"),
    of: z.string(),
    /** An undo is final. Any other take-back is a step that can itself be undone. */
    undoable: z.boolean().optional(),
    /** The line could not be undone. It stands, and the next undo passes over it. */
    failed: z.boolean().optional(),
  }),
  /** The decisions in `of` now speak of the type `to`. */
  z.object({
    ...stamp,
    verdict: z.literal("rename"),
    from: z.string(),
    to: z.string(),
    of: z.array(z.string()),
    /** The new name was in use, so only the journal can tell the two types apart again. */
    merged: z.boolean().optional(),
  }),
  z.object({ ...stamp, verdict: z.literal("rule"), rule: ruleSchema, removed: z.boolean().optional() }),
  /** A change to a file that is no decision about an entity, such as a repair. */
  z.object({ ...stamp, verdict: z.literal("edit"), doing: z.string() }),
]);

export type Decision = z.infer<typeof decisionSchema> & {
  /** Its type has since become one with another, so it may seem to oppose decisions that it never did. Not stored. */
  readonly isMerged?: boolean;
};
export type BlindDraw = z.infer<typeof blindSchema>;
export type Line = Decision | Exclude<z.infer<typeof lineSchema>, { sentence: unknown }>;

/** A line before it is recorded. */
export type Draft<Of extends Line = Line> = Of extends unknown ? Omit<Of, keyof typeof stamp> : never;

export function isDecision(line: Line): line is Decision {
  return "sentence" in line;
}

/** A line of a project's file that cannot be used. Lines count from 1. */
export interface LineProblem {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

const CONFLICT_MARKER = /^(<{7}|\|{7}|={7}|>{7})( |$)/;

export function parseLog(text: string, path: string): { lines: Line[]; problems: LineProblem[] } {
  return parseLines(text, path, lineSchema, LOG_VERSION);
}

/** Reads every readable line, on both sides of a merge conflict too, and names the others. */
export function parseLines<T>(
  text: string,
  path: string,
  schema: z.ZodType<T>,
  version: number,
): { lines: T[]; problems: LineProblem[] } {
  const lines: T[] = [];
  const problems: LineProblem[] = [];
  for (const [index, source] of text.split("\n").entries()) {
    const trimmed = source.trim();
    if (trimmed === "") continue;
    const json = jsonOf(trimmed);
    const line = schema.safeParse(json);
    if (line.success) lines.push(line.data);
    else if (z.object({ version: z.number().gt(version) }).safeParse(json).success) {
      throw new UserError(`${path}:${index + 1} was written by a newer Nestling.`, "Update Nestling to use it.");
    } else {
      const message = CONFLICT_MARKER.test(trimmed)
        ? "This is a git conflict marker. The decisions on both sides count, so delete only the markers."
        : "This line is not a decision and was skipped. Mend or delete it.";
      problems.push({ path, line: index + 1, message });
    }
  }
  return { lines, problems };
}
