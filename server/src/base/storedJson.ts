import { readFileSync } from "node:fs";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "./errors";
import { writeWhole } from "./writing";

const versioned = z.object({ version: z.int() });

/** Reads a file that Nestling wrote, refusing a format version newer than `version`. */
export function readStored<T>(path: string, version: number, schema: z.ZodType<T>, remedy: string): T {
  let json: unknown;
  try {
    json = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}.`, remedy);
  }
  const stated = versioned.safeParse(json).data?.version;
  if (stated !== undefined && stated > version) {
    throw new UserError(
      `${path} has format version ${stated}, and this Nestling reads ${version}.`,
      "Update Nestling.",
    );
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UserError(`${path} is damaged at "${issue!.path.join(".")}": ${issue!.message}.`, remedy);
}

export function writeStored(path: string, version: number, content: object, indent = 2): void {
  writeWhole(path, JSON.stringify({ version, ...content }, null, indent) + "\n");
}

/** The text of a file of JSON lines that is only ever appended to. Until the first line, it need not exist. */
export function readLog(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return "";
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}.`, "Make it readable, or move it away.");
  }
}

/** The value on one line of such a file. Undefined if the line is not JSON. */
export function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
