/** Every file that Nestling writes goes through here, so that a write is whole or fails with the old file intact. */
import fs, { type Stats } from "node:fs";
import { Socket } from "node:net";
import { basename, dirname, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import stubborn from "stubborn-fs";
import { cannotWrite, UserError } from "./errors";
import { realPathOf } from "./paths";
import { uninterrupted } from "./signals";

/** A list is written part by part, because all of it together can exceed the largest buffer. */
export type Content = string | Uint8Array | readonly (string | ArrayBufferView)[];

/** The names that {@link temporaryFor} gives. */
const TEMPORARY = /^\..+\.\d+\.tmp$/;

// The locking library would end the process at a file-size limit, before the failed write could be cleared up.
process.on("SIGXFSZ", () => {});

/** On Windows, a virus scanner holds a new file for a moment. The library counts its timeout from when it is set. */
export function rename(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: process.platform === "win32" ? 5000 : 0 })(from, to);
}

/** A reader sees the old file or the new one, never a part. */
export function writeWhole(path: string, content: Content): void {
  writeTogether(new Map([[path, content]]));
}

/** No file is replaced until the disk has taken them all, and from then on Ctrl+C comes too late. */
export function writeTogether(files: ReadonlyMap<string, Content>): void {
  const staged: { path: string; temporary: string; target: string }[] = [];
  try {
    for (const [path, content] of files) {
      attempt(path, () => {
        const old = fs.statSync(path, { throwIfNoEntry: false });
        // Renaming would replace a pipe or a device such as /dev/null.
        if (old && !old.isFile()) return fill(path, content);
        requireWritable(path);
        const target = realPathOf(resolve(path));
        staged.push({ path, temporary: temporaryFor(target), target });
        fs.mkdirSync(dirname(target), { recursive: true });
        fill(temporaryFor(target), content, old);
      });
    }
    const replaceAll = (): void => {
      for (const { path, temporary, target } of staged) attempt(path, () => rename(temporary, target));
    };
    if (staged.length > 1) uninterrupted(replaceAll);
    else replaceAll();
  } catch (error) {
    for (const { temporary } of staged) stubborn.attempt.unlinkSync(temporary);
    throw error;
  }
}

/** A new folder appears complete or not at all, so that a command that is killed leaves no half of a corpus. */
export function writeFolder(folder: string, files: ReadonlyMap<string, Content>): void {
  const under = (parent: string): Map<string, Content> =>
    new Map([...files].map(([name, content]) => [join(parent, name), content]));
  if (isEmptyFolder(folder)) discardHalfWrittenFiles(folder);
  if (fs.existsSync(folder)) return writeTogether(under(folder));
  const temporary = temporaryFor(resolve(folder));
  try {
    attempt(folder, () => {
      fs.mkdirSync(temporary, { recursive: true });
      for (const [path, content] of under(temporary)) {
        fs.mkdirSync(dirname(path), { recursive: true });
        fill(path, content);
      }
      rename(temporary, folder);
    });
  } finally {
    if (fs.existsSync(temporary)) fs.rmSync(temporary, { recursive: true });
  }
}

/** Those of a process that was killed. Only for a folder that no other process writes to. */
export function discardHalfWrittenFiles(folder: string): void {
  for (const name of fs.readdirSync(folder)) if (/\.\d+\.tmp$/.test(name)) fs.rmSync(join(folder, name));
}

export function requireEmptyFolder(folder: string): void {
  if (fs.existsSync(folder) && !isEmptyFolder(folder))
    throw new UserError(`${folder} exists and is not an empty folder.`, "Choose a new folder.");
}

/** Apart from the temporary files of a write that was killed. */
function isEmptyFolder(folder: string): boolean {
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory()) return false;
  return fs.readdirSync(folder, { withFileTypes: true }).every((entry) => entry.isFile() && TEMPORARY.test(entry.name));
}

/** One write in append mode, which the system never interleaves with another's. What fails midway is cut off again. */
export function appendWhole(path: string, text: string): void {
  attempt(path, () => {
    const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    try {
      fs.appendFileSync(path, text);
    } catch (error) {
      if (fs.existsSync(path)) fs.truncateSync(path, size);
      throw error;
    }
  });
}

/** Node takes a short write to redirected output for a whole one. After this, it fails. */
export function writeOutputWholly(): void {
  const output: Writable = process.stdout;
  if (output instanceof Socket) return; // A terminal or a pipe
  output._write = (chunk: Buffer, _encoding, done) => {
    try {
      fs.writeFileSync(process.stdout.fd, chunk);
      done();
    } catch (error) {
      done(cannotWrite("The output", error));
    }
  };
}

/** Hidden, so that one left by a killed process is not read as part of a corpus. */
export function temporaryFor(path: string, pid = process.pid): string {
  return join(dirname(path), `.${basename(path)}.${pid}.tmp`);
}

/** `writeFileSync` goes on after a short write, and so meets the error behind it. */
function fill(path: string, content: Content, like?: Stats): void {
  const file = fs.openSync(path, "w");
  try {
    for (const part of [content].flat()) fs.writeFileSync(file, part as string | Uint8Array);
    if (fs.fstatSync(file).isFile()) fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
  if (!like) return;
  stubborn.attempt.chownSync(path, like.uid, like.gid);
  stubborn.attempt.chmodSync(path, like.mode);
}

/** Renaming over a file would ignore that it is read-only. */
export function requireWritable(path: string): void {
  const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode === undefined) return;
  if ((mode & 0o222) === 0) throw new UserError(`${path} is read-only, and is unchanged.`, "Make it writable first.");
  attempt(path, () => fs.accessSync(path, fs.constants.W_OK));
}

function attempt(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw error instanceof UserError ? error : cannotWrite(path, error);
  }
}
