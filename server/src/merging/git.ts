import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { writeWhole } from "../base/writing";
import { decode } from "../formats/encoding";

/** What git prints. Undefined if it fails, or is not installed. */
export function git(folder: string, ...args: string[]): string | undefined {
  return gitBytes(folder, args)?.toString();
}

function gitBytes(folder: string, args: readonly string[]): Buffer | undefined {
  const { status, stdout } = spawnSync("git", ["-C", folder, ...args], { maxBuffer: 2 ** 30, windowsHide: true });
  return status === 0 ? stdout : undefined;
}

/** Git's own merge, line by line. Undefined if it has conflicts. */
export function mergeLines(base: string, ours: string, theirs: string): string | undefined {
  if (ours === theirs || theirs === base) return ours;
  if (ours === base) return theirs;
  const folder = mkdtempSync(join(tmpdir(), "nestling-merge-"));
  try {
    for (const [name, text] of Object.entries({ base, ours, theirs })) writeWhole(join(folder, name), text);
    return git(folder, "merge-file", "--stdout", "ours", "base", "theirs");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The lines under a path that hold one of the texts, at the tip of any branch or of what was just fetched. */
export function linesOnAnyBranch(folder: string, path: string, texts: readonly string[]): string {
  const tips = git(folder, "rev-list", "--no-walk", "--ignore-missing", "--branches", "--remotes", "FETCH_HEAD");
  const bare = ["-h", "--no-line-number", "--no-column", "--no-color", "--fixed-strings"];
  const patterns = texts.flatMap((text) => ["-e", text]);
  return (tips && git(folder, "grep", ...bare, ...patterns, ...tips.trim().split("\n"), "--", path)) ?? "";
}

/** A conflicted file's common ancestor: in the merge that is under way, or else in the last one that changed it. */
export function ancestorOf(path: string, encoding: string): string | undefined {
  const [folder, name] = [dirname(path), `./${basename(path)}`];
  const textIn = (revision: string): string | undefined => {
    const bytes = gitBytes(folder, ["cat-file", "--filters", `${revision}:${name}`]);
    return bytes && decode(bytes, encoding).text;
  };
  const staged = textIn(":1");
  if (staged !== undefined) return staged;
  const parents = git(folder, "log", "-1", "--merges", "--format=%P", "--", name)?.trim();
  const base = parents && git(folder, "merge-base", ...parents.split(" "))?.trim();
  return base ? textIn(base) : undefined;
}
