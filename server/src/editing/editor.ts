import type { Edits } from "./step";

/** What a step needs of the editor that has some of the files open. */
export interface Editor {
  /** Whether edits to the file go through the editor. All others are made on disk. */
  holds(path: string): boolean;
  hasUnsavedChanges(path: string): boolean;
  /** @throws UserError for a file that neither the editor nor the disk can take an edit to. */
  requireEditable(path: string): void;
  /** Wholly or not at all. @throws UserError */
  edit(label: string, edits: Edits): Promise<void>;
  save(path: string): Promise<unknown>;
  confirm(message: string, action: string): Promise<boolean>;
  tell(message: string): void;
  /** These files were changed on disk. */
  didWrite(paths: readonly string[]): void;
}

/** The user dismissed a question, which ends the action without a word. */
export class Declined extends Error {}

/** For a command: every file is on disk, and whoever gave the answer has agreed to what it entails. */
export function noEditor(tell: (message: string) => void): Editor {
  return {
    holds: () => false,
    hasUnsavedChanges: () => false,
    requireEditable: () => {},
    edit: () => Promise.resolve(),
    save: () => Promise.resolve(),
    confirm: (message) => (tell(message), Promise.resolve(true)),
    tell,
    didWrite: () => {},
  };
}
