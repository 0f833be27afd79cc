import { statSync } from "node:fs";
import { sep } from "node:path";
import { URI } from "vscode-uri";

/** Undefined for a document that is no file, such as an untitled one or a version from git. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? parsed.fsPath : undefined;
}

export function isAtOrUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Changes whenever the file or folder does. Empty when there is none. */
export function stampOnDisk(path: string): string {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status ? `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}` : "";
  } catch {
    return "";
  }
}
