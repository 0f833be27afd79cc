import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "../../base/errors";
import { diskFiles } from "../../formats/files";
import { writeEdits } from "../../formats/writeEdits";
import { prepareProjectFolder } from "../../review/decisions";
import { fingerprintOf, type Reversal } from "./history";

const VERSION = 1;

const editSchema = z.object({ range: z.object({ from: z.int(), to: z.int() }), newText: z.string() });
const reversalSchema = z.object({ edits: z.array(editSchema), before: z.string(), after: z.string() });
const entrySchema = z.object({
  version: z.literal(VERSION),
  pid: z.int(),
  step: z.string(),
  files: z.array(z.tuple([z.string(), reversalSchema])),
});

/** Says how to reverse a step's writes before any is made, so that a restart can, if the server dies among them. */
export class Journal {
  private readonly folder: string;

  constructor(private readonly root: string) {
    this.folder = join(root, ".nestling", "journal");
  }

  begin(step: string, files: ReadonlyMap<string, Reversal>): void {
    try {
      prepareProjectFolder(this.root);
      mkdirSync(this.folder, { recursive: true });
      writeFileAtomic.sync(
        this.pathOf(step),
        JSON.stringify({ version: VERSION, pid: process.pid, step, files: [...files] }),
      );
    } catch (error) {
      throw new UserError(`Cannot write in ${this.folder}: ${messageOf(error)}.`, "Nothing was changed.");
    }
  }

  end(step: string): void {
    rmSync(this.pathOf(step), { force: true });
  }

  /**
   * Rolls back the steps that a dead server left, except those that got as far as the decisions file.
   * @returns What to tell the user.
   */
  recover(isRecorded: (step: string) => boolean): string[] {
    const names = diskFiles.list(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => {
        const path = join(this.folder, name);
        const entry = readEntry(path);
        if (!entry) return `${path} is damaged or from a newer Nestling, so it was left alone.`;
        if (entry.pid !== process.pid && isRunning(entry.pid)) return [];
        const isFinished = isRecorded(entry.step);
        const changedSince = isFinished ? [] : rollBack(new Map(entry.files));
        rmSync(path);
        const exceptions = changedSince.length > 0 ? `, except in ${changedSince.join(", ")}, edited since` : "";
        return isFinished ? [] : `An interrupted bulk action was rolled back${exceptions}.`;
      });
  }

  private pathOf(step: string): string {
    return join(this.folder, `${step}.json`);
  }
}

/** Reverses the writes that were made. Returns the files that are neither as before nor as after, which it leaves. */
export function rollBack(files: ReadonlyMap<string, Reversal>): string[] {
  return [...files].flatMap(([path, { edits, before, after }]) => {
    const text = diskFiles.read(path)?.text ?? "";
    const now = fingerprintOf(text);
    if (now === after) writeEdits(path, edits, text);
    return now === after || now === before ? [] : [path];
  });
}

function readEntry(path: string): z.infer<typeof entrySchema> | undefined {
  try {
    return entrySchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
