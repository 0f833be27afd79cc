import { createHash } from "node:crypto";
import { UserError } from "../../base/errors";
import type { TextEdit } from "../../formats/annotatedFile";
import { applyEdits, sortEdits } from "../../formats/text";

/** Takes one action back and says what it took back, or nothing if the user has already done so by other means. */
export type Undo = () => Promise<string | undefined>;

/** Thrown by a step that can never be taken back, so that it does not block those before it. */
export class Irreversible extends UserError {}

const REMEMBERED_STEPS = 1000;

/** What "Undo last decision" takes back, latest first. */
export class History {
  private readonly steps: Undo[] = [];

  push(undo: Undo): void {
    if (this.steps.push(undo) > REMEMBERED_STEPS) this.steps.shift();
  }

  /** Undefined when nothing was left to undo. A step that fails is kept, so that it can be tried again. */
  async undo(): Promise<string | undefined> {
    while (this.steps.length > 0) {
      const step = this.steps.pop()!;
      const undone = await step().catch((error: unknown) => {
        if (!(error instanceof Irreversible)) this.steps.push(step);
        throw error;
      });
      if (undone !== undefined) return undone;
    }
    return undefined;
  }
}

/** The edits that restore a text exactly, with fingerprints to tell whether they still fit. */
export interface Reversal {
  readonly edits: readonly TextEdit[];
  readonly before: string;
  readonly after: string;
}

export function reversalOf(text: string, edits: readonly TextEdit[]): Reversal {
  let shift = 0;
  const reversed = sortEdits(edits).map(({ range, newText }) => {
    const from = range.from + shift;
    shift += newText.length - (range.to - range.from);
    // A copy, because a slice would keep the whole text in memory.
    return { range: { from, to: from + newText.length }, newText: structuredClone(text.slice(range.from, range.to)) };
  });
  return { edits: reversed, before: fingerprintOf(text), after: fingerprintOf(applyEdits(text, edits)) };
}

export function fingerprintOf(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
