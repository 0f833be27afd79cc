import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../base/writing";

export const PROJECT_FOLDER = ".nestling";

/** Creates `.nestling/` with the git settings that its files need, leaving alone any that the user has. */
export function prepareProjectFolder(root: string): void {
  const settings = { ".gitattributes": "*.jsonl merge=union\n", ".gitignore": "runs/\njournal/\n" };
  for (const [name, content] of Object.entries(settings)) {
    const path = join(root, PROJECT_FOLDER, name);
    if (!existsSync(path)) writeWhole(path, content);
  }
}
