import { statSync } from "node:fs";
import { URI } from "vscode-uri";

/** Undefined for a document that is no file, such as an untitled one or a version from git. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? parsed.fsPath : undefined;
}

/** An editor's URIs give `c:\`, where the command line and nestling.json mostly give `C:\`. */
export function withLowerDrive(path: string): string {
  return path[1] === ":" ? path[0]!.toLowerCase() + path.slice(1) : path;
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
