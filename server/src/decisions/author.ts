import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";

/** The name that git would put on a commit there. Two people on two clones can both have the login "root". */
export function authorIn(root: string): string {
  const { stdout } = spawnSync("git", ["-C", root, "config", "user.name"], { encoding: "utf8", windowsHide: true });
  return (stdout as string | null)?.trim() || loginName();
}

export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return "unknown";
  }
}
