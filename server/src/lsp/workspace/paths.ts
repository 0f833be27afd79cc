import { URI } from "vscode-uri";

/** Undefined for a document that is no file, such as an untitled one or a version from git. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? parsed.fsPath : undefined;
}
