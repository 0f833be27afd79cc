import { UserError } from "../../base/errors";
import type { Service } from "../service";

export function requireRoot({ root }: Service): string {
  if (root !== undefined) return root;
  throw new UserError("Runs are kept beside their corpus, and no folder is open.", "Open the folder of your corpus.");
}

export function requireTrust({ trusted }: Service): void {
  if (trusted) return;
  throw new UserError("Models are trained and loaded only in a trusted workspace.", "Run “Manage Workspace Trust”.");
}
