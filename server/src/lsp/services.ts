import type { FileSource } from "../formats/files";
import type { Settings } from "../protocol/editor";
import type { Host } from "./host";

/** What the server lends to the runs panel's handlers. Read the fields when needed: they change. */
export interface Services {
  /** The folder that holds nestling.json and .nestling/. Undefined while no folder and no corpus file is open. */
  readonly root: string | undefined;
  readonly host: Pick<Host, "tell">;
  readonly trusted: boolean;
  readonly settings: Settings;
  /** The folder of the run that nestling.json names. It is loaded only once a corpus file is open. */
  readonly activeModel: string | undefined;
  /** The disk, with the editor's unsaved changes laid over it. */
  readonly files: FileSource;
  /** Suggestions inside audited entities are hidden, so they must be worked out again. */
  auditChanged(): void;
  /** Loads a run's model, suggests with it from now on, and names it in nestling.json. Rejects with a UserError. */
  activateModel(directory: string): Promise<void>;
}
