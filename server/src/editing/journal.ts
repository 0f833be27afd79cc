import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { lock } from "proper-lockfile";
import { z } from "zod";
import { cannotWrite, codeOf, UserError } from "../base/errors";
import { projectPath, realPathOf } from "../base/paths";
import { readStored, writeStored } from "../base/storedJson";
import { rename, temporaryFor } from "../base/writing";
import { prepareProjectFolder, PROJECT_FOLDER } from "../decisions/folder";
import { projectFiles } from "../config/projectFiles";
import { writeEdits } from "../formats/writeEdits";
import { checksumOf, reversalSchema, type Reversal } from "./reversal";

const VERSION = 1;

/** A lock that has not been renewed for this long belongs to a dead process. */
const LAPSE_MS = 6000;

const entrySchema = z.object({
  pid: z.int().positive(),
  /** Relative to the project's root, which may have moved since. */
  files: z.array(z.tuple([z.string(), reversalSchema])),
});

/** By path. */
export type Reversals = ReadonlyMap<string, Reversal>;

/**
 * Says how to reverse a step's edits before any is made. While the step is open, a restart rolls it back by that.
 * Once it is done, the same entry lets an undo restore the very bytes.
 */
export class Journal {
  private readonly folder: string;

  constructor(private readonly root: string) {
    this.folder = join(root, PROJECT_FOLDER, "journal");
  }

  /** One step at a time changes a project, whichever window or command it comes from. */
  async exclusively<Result>(action: () => Promise<Result> | Result): Promise<Result> {
    let release;
    try {
      prepareProjectFolder(this.root);
      mkdirSync(join(this.folder, "done"), { recursive: true });
      const retries = { retries: 100, minTimeout: 10, maxTimeout: 100, randomize: true };
      // A step that loses its lock finds its entry gone, in `requireOpen`.
      const options = { lockfilePath: join(this.folder, "lock"), stale: LAPSE_MS, retries, onCompromised: () => {} };
      release = await lock(this.folder, options);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error instanceof UserError ? error : cannotWrite(this.folder, error);
      throw new UserError("Another window is changing this project, so nothing was changed.", "Try again.");
    }
    try {
      return await action();
    } finally {
      await release().catch(() => {});
    }
  }

  /** The steps that are under way in some window, or that a dead process left. */
  get openSteps(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => basename(name, ".json"));
  }

  begin(step: string, reversals: Reversals): void {
    const files = [...reversals].map(([path, reversal]) => [projectPath(this.root, path), reversal]);
    writeStored(this.pathOf(step), VERSION, { pid: process.pid, files }, 0);
  }

  /** Another window takes the lock of a step that stalls, as one does while the machine sleeps. */
  requireOpen(step: string): void {
    if (existsSync(this.pathOf(step))) return;
    throw new UserError("The action stalled and another window rolled it back, so nothing was changed.", "Try again.");
  }

  finish(step: string): void {
    rename(this.pathOf(step), this.pathOf(step, "done"));
  }

  /** Undefined for a step that edited no file, or that was taken in another clone. */
  reversalsOf(step: string): Reversals | undefined {
    return existsSync(this.pathOf(step, "done")) ? this.read(this.pathOf(step, "done")).reversals : undefined;
  }

  /**
   * Reverses the writes that an open step made. If that fails, the entry stays open, to be tried again.
   * @param mayEdit A journal may have come with a cloned folder, so it must not name just any file.
   * @returns The files that are neither as before nor as after. They are left alone, and the entry is kept for them.
   */
  rollBack(step: string, mayEdit: (path: string) => boolean): string[] {
    if (!existsSync(this.pathOf(step))) return [];
    const { pid, reversals } = this.read(this.pathOf(step));
    const editedSince = [...reversals].flatMap(([path, { edits, before, after }]) => {
      if (!mayEdit(path)) return [];
      rmSync(temporaryFor(realPathOf(path), pid), { force: true });
      const text = projectFiles.read(path)?.text ?? "";
      const now = checksumOf(text);
      if (now === after) writeEdits(path, edits, text, projectFiles);
      return now === after || now === before ? [] : [path];
    });
    if (editedSince.length > 0) this.finish(step);
    else rmSync(this.pathOf(step));
    return editedSince;
  }

  private read(path: string): { pid: number; reversals: Reversals } {
    const { pid, files } = readStored(
      path,
      VERSION,
      entrySchema,
      "Compare the corpus with git, then delete that file.",
    );
    return { pid, reversals: new Map(files.map(([name, reversal]) => [resolve(this.root, name), reversal])) };
  }

  private pathOf(step: string, state = ""): string {
    // The name of a step comes from a log that anybody may have written.
    return join(this.folder, state, `${encodeURIComponent(step)}.json`);
  }
}
