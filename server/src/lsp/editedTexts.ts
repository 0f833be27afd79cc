import type { Step } from "../editing/step";
import type { Problem } from "../formats/annotatedFile";
import type { Workspace } from "../project/workspace";

const isMismatch = ({ code }: Problem): boolean => code === "offset-mismatch";

/** Has a standoff file's offsets follow what is typed in its text. Offsets that were wrong before are the user's to mend. */
export class EditedTexts {
  private readonly wereAligned = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  /** Call it before the first change to a saved document. */
  willEdit(path: string): void {
    const file = this.workspace.fileAt(path);
    const isAligned = file?.realignment && file.textPath === path && !file.problems.some(isMismatch);
    if (isAligned) this.wereAligned.add(path);
    else this.wereAligned.delete(path);
  }

  /** While a text is unsaved, offsets that saving will move are no fault of the user's. */
  excusing(path: string, problems: readonly Problem[]): readonly Problem[] {
    if (!this.wereAligned.has(path) || !problems.some(isMismatch)) return problems;
    const message = "The entities move with their words when you save this text.";
    const note: Problem = {
      path,
      range: { from: 0, to: 0 },
      severity: "info",
      code: "unsaved-text",
      message,
      fixes: [],
    };
    return [note, ...problems.filter((problem) => !isMismatch(problem))];
  }

  /** The step that moves the offsets, now that the text is saved. */
  didSave(path: string): Step | undefined {
    const [fix] = (this.wereAligned.delete(path) && this.workspace.fileAt(path)?.realignment?.()) || [];
    return (
      fix && { doing: "moving the offsets with their text", isUpkeep: true, edits: new Map([[fix.path, fix.edits]]) }
    );
  }
}
