import { createHash } from "node:crypto";
import { z } from "zod";
import type { TextEdit } from "../formats/annotatedFile";
import { applyEdits, sortEdits } from "../formats/text";

export const editsSchema = z.array(z.object({ range: z.object({ from: z.int(), to: z.int() }), newText: z.string() }));

/** The edits that restore a text exactly, with checksums to tell whether they still fit. */
export const reversalSchema = z.object({ edits: editsSchema, before: z.string(), after: z.string() });
export type Reversal = z.infer<typeof reversalSchema>;

export function reversalOf(text: string, edits: readonly TextEdit[]): Reversal {
  return { edits: reversed(text, edits), before: checksumOf(text), after: checksumOf(applyEdits(text, edits)) };
}

export function reversed(text: string, edits: readonly TextEdit[]): TextEdit[] {
  let shift = 0;
  return sortEdits(edits).map(({ range, newText }) => {
    const from = range.from + shift;
    shift += newText.length - (range.to - range.from);
    return { range: { from, to: from + newText.length }, newText: text.slice(range.from, range.to) };
  });
}

export function checksumOf(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
