import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { uptime } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "../../base/errors";
import { writeWhole } from "../../base/writing";
import type { TextEdit } from "../../formats/annotatedFile";
import { diskFiles } from "../../formats/files";
import { writeEdits } from "../../formats/writeEdits";
import { prepareProjectFolder } from "../../review/decisions";
import { fingerprintOf, type Reversal } from "./history";

const VERSION = 1;

/** A step that has written no file for this long is dead, whichever process now has its server's id. */
const LAPSE_SECONDS = 300;

const editSchema = z.object({ range: z.object({ from: z.int(), to: z.int() }), newText: z.string() });
const reversalSchema = z.object({ edits: z.array(editSchema), before: z.string(), after: z.string() });
const entrySchema = z.object({
  version: z.literal(VERSION),
  pid: z.int().positive(),
  /** Relative to the project's root, which may have moved since. */
  files: z.array(z.tuple([z.string(), reversalSchema])),
});

type Entry = z.infer<typeof entrySchema>;

/**
 * Says how to reverse a step's writes before any is made, so that a restart can, if the server dies among them.
 * It also keeps two windows from writing one file at once.
 */
export class Journal {
  private readonly path: string;
  /** Holds the suffix of the latest temporary file, which a restart must not take for part of the corpus. */
  private readonly temporaryNote: string;

  constructor(
    private readonly root: string,
    readonly step: string,
  ) {
    this.path = join(folderIn(root), `${step}.json`);
    this.temporaryNote = join(folderIn(root), `${step}.temporary`);
  }

  /** Those of the steps that are under way in some window, or that a dead server left. */
  static allIn(root: string): Journal[] {
    const names = diskFiles.list(folderIn(root)) ? readdirSync(folderIn(root)) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => new Journal(root, basename(name, ".json")));
  }

  get isOfAnotherWindow(): boolean {
    const pid = this.read()?.pid;
    const times = [this.path, this.temporaryNote].map(
      (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    );
    const isRecent = (Date.now() - Math.max(...times)) / 1000 < Math.min(LAPSE_SECONDS, uptime());
    return pid !== undefined && pid !== process.pid && isRecent && isAlive(pid);
  }

  begin(reversals: ReadonlyMap<string, Reversal>): void {
    const files = new Map([...reversals].map(([path, reversal]) => [relative(this.root, path), reversal]));
    try {
      prepareProjectFolder(this.root);
      mkdirSync(folderIn(this.root), { recursive: true });
      writeWhole(this.path, JSON.stringify({ version: VERSION, pid: process.pid, files: [...files] }));
    } catch (error) {
      throw new UserError(`Cannot write in ${folderIn(this.root)}: ${messageOf(error)}.`, "Nothing was changed.");
    }
    // Each window looks only after it has written, so at least one of two sees the other.
    const contested = Journal.allIn(this.root)
      .filter((other) => other.isOfAnotherWindow)
      .flatMap((other) => other.read()?.files ?? [])
      .find(([name]) => files.has(name));
    if (!contested) return;
    this.end();
    throw new UserError(`Another window is changing ${contested[0]}, so nothing was changed.`, "Try again.");
  }

  write(path: string, edits: readonly TextEdit[], plannedOn: string): void {
    writeFileSync(this.temporaryNote, "");
    writeEdits(path, edits, plannedOn);
  }

  /** Another window closes the journal of a step that has lapsed, as one does while the machine sleeps. */
  requireOpen(): void {
    if (existsSync(this.path)) return;
    throw new UserError("The action stalled and another window rolled it back, so nothing was changed.", "Try again.");
  }

  /** Reverses the writes that were made. Returns the files that are neither as before nor as after, which it leaves. */
  rollBack(reversals: Iterable<readonly [string, Reversal]>): string[] {
    return [...reversals].flatMap(([path, { edits, before, after }]) => {
      const text = diskFiles.read(path)?.text ?? "";
      const now = fingerprintOf(text);
      if (now === after) this.write(path, edits, text);
      return now === after || now === before ? [] : [path];
    });
  }

  end(): void {
    rmSync(this.temporaryNote, { force: true });
    rmSync(this.path, { force: true });
  }

  /**
   * Rolls back the step of a dead server, unless it got as far as the decisions file.
   * @param isInCorpus A journal may have come with a cloned folder, so it must not name just any file.
   * @returns What to tell the user.
   */
  recover(isRecorded: boolean, isInCorpus: (path: string) => boolean): string | undefined {
    const entry = this.read();
    if (!entry && !existsSync(this.path)) return undefined;
    if (!entry) return `${this.path} is damaged or from a newer Nestling, so it was left alone.`;
    const files = entry.files
      .map(([name, reversal]) => [resolve(this.root, name), reversal] as const)
      .filter(([path]) => existsSync(path) && isInCorpus(path));
    const suffix = /^\.\d+$/.exec(diskFiles.read(this.temporaryNote)?.text ?? "")?.[0];
    if (suffix) for (const [path] of files) rmSync(realpathSync(path) + suffix, { force: true });
    const changedSince = isRecorded ? [] : this.rollBack(files);
    this.end();
    const exceptions = changedSince.length > 0 ? `, except in ${changedSince.join(", ")}, edited since` : "";
    return isRecorded ? undefined : `An interrupted bulk action was rolled back${exceptions}.`;
  }

  private read(): Entry | undefined {
    try {
      return entrySchema.parse(JSON.parse(readFileSync(this.path, "utf8")));
    } catch {
      return undefined;
    }
  }
}

function folderIn(root: string): string {
  return join(root, ".nestling", "journal");
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
