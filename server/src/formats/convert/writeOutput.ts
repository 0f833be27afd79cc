import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, messageOf, UserError } from "../../base/errors";
import type { AnnotatedFile } from "../annotatedFile";
import type { Output } from "./output";

/** Checks every destination before it writes any. It never replaces an input, nor unasked a file in a folder. */
export function writeOutput(output: Output, out: string, inputs: readonly AnnotatedFile[], force: boolean): void {
  const isOneFile = typeof output === "string";
  const targets = isOneFile
    ? [[out, output] as const]
    : [...output].map(([name, text]) => [join(out, name), text] as const);
  const sources = new Set(inputs.flatMap((file) => [file.textPath, file.annotationPath]).map(identityOf));
  try {
    for (const [path, text] of targets) {
      const status = statSync(path, { throwIfNoEntry: false });
      if (status?.isDirectory()) throw new UserError(`${path} is a folder.`, "Give --out the name of a file.");
      if (!status?.isFile()) continue;
      if (sources.has(identityOf(path))) {
        throw new UserError(
          `${path} is one of the files being converted, so nothing was written.`,
          "Choose another --out.",
        );
      }
      if (!isOneFile && !force && readFileSync(path, "utf8") !== text) {
        throw new UserError(
          `${path} exists, so nothing was written.`,
          "Choose another --out, or add --force to replace it.",
        );
      }
    }
    for (const [path, text] of targets) {
      mkdirSync(dirname(path), { recursive: true });
      // Renaming would replace a pipe or a device such as /dev/null.
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, text);
      else writeFileAtomic.sync(path, text, { fsync: isOneFile });
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `${out} cannot be written (${codeOf(error) ?? messageOf(error)}).`,
      "Check the path and its permissions.",
    );
  }
}

/** Paths cannot tell: on Windows and macOS, `Train.conll` and `train.conll` are one file. */
function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}
