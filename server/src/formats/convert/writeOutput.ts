import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite, UserError } from "../../base/errors";
import { writeFolder, writeWhole } from "../../base/writing";
import type { AnnotatedFile } from "../annotatedFile";
import type { Output } from "./output";

/** Checks every destination before it writes any. It never replaces an input, nor unasked any other file. */
export function writeOutput(output: Output, out: string, inputs: readonly AnnotatedFile[], force: boolean): void {
  const sources = new Set(inputs.flatMap((file) => [file.textPath, file.annotationPath]).map(identityOf));
  const targets = typeof output === "string" ? [["", output] as const] : output;
  for (const [name, text] of targets) {
    try {
      requireFree(join(out, name), text, sources, force);
    } catch (error) {
      throw error instanceof UserError ? error : cannotWrite(out, error);
    }
  }
  if (typeof output === "string") writeWhole(out, output);
  else writeFolder(out, output);
}

function requireFree(path: string, text: string, sources: ReadonlySet<string | undefined>, force: boolean): void {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) throw new UserError(`${path} is a folder.`, "Give --out the name of a file.");
  if (!status?.isFile()) return;
  if (sources.has(identityOf(path))) {
    throw new UserError(`${path} is one of the files being read, so nothing was written.`, "Choose another --out.");
  }
  if (!force && status.size > 0 && readFileSync(path, "utf8") !== text) {
    throw new UserError(
      `${path} exists, so nothing was written.`,
      "Choose another --out, or add --force to replace it.",
    );
  }
}

/** Paths cannot tell: on Windows and macOS, `Train.conll` and `train.conll` are one file. */
function identityOf(path: string): string | undefined {
  const status = statSync(path, { bigint: true, throwIfNoEntry: false });
  return status && `${status.dev}:${status.ino}`;
}
