import { basename } from "node:path";
import type { Applied } from "../editing/writer";
import { checksumOf } from "../editing/reversal";

/** Notices when the editor's own undo has reversed a step in one of its several files. */
export class PartialUndo {
  private watched: { step: Applied; lengths: Map<string, number> } | undefined;

  /** Only the latest such step is watched, since an editor's undo reaches that one first. */
  watch(step: Applied, lengthOf: (path: string) => number): void {
    if (step.reversals.size < 2) return;
    const lengths = [...step.reversals].map(([path, { edits }]) => {
      const growth = edits.reduce((sum, { range, newText }) => sum + newText.length - (range.to - range.from), 0);
      return [path, lengthOf(path) + growth] as const;
    });
    this.watched = { step, lengths: new Map(lengths) };
  }

  /** If the document is again as it was before the step, the step and what to ask the user. It says so only once. */
  check(
    path: string,
    text: { readonly length: number; toString(): string },
  ): { step: string; question: string } | undefined {
    const { step, lengths } = this.watched ?? {};
    if (!step || lengths!.get(path) !== text.length || checksumOf(text.toString()) !== step.reversals.get(path)!.before)
      return undefined;
    this.watched = undefined;
    return { step: step.id, question: `That undid a step in ${basename(path)} only. It also changed other files.` };
  }
}
