import type { Step } from "../editing/step";
import type { Workspace } from "../project/workspace";

/** Has a standoff file's offsets follow what is typed in its text. Offsets that were wrong before are the user's to mend. */
export class EditedTexts {
  private readonly wereAligned = new Set<string>();

  constructor(private readonly workspace: Workspace) {}

  /** Call it before the first change to a saved document. */
  willEdit(path: string): void {
    const file = this.workspace.fileAt(path);
    const isAligned =
      file?.realignment && file.textPath === path && !file.problems.some(({ code }) => code === "offset-mismatch");
    if (isAligned) this.wereAligned.add(path);
    else this.wereAligned.delete(path);
  }

  /** The step that moves the offsets, now that the text is saved. */
  didSave(path: string): Step | undefined {
    const [fix] = (this.wereAligned.delete(path) && this.workspace.fileAt(path)?.realignment?.()) || [];
    return fix && { doing: "moving the offsets with their text", edits: new Map([[fix.path, fix.edits]]) };
  }
}
