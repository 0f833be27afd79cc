import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { UserError } from "../base/errors";
import { projectPath } from "../base/paths";
import { writeWhole } from "../base/writing";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { git } from "./git";

/** How the driver tells a conflict from a file that it does not know. */
export const CONFLICT_STATUS = 3;

/**
 * Has git merge these files, and others like them in their folders, with Nestling. False outside a repository.
 * The attributes go into the clone's own `info/attributes`: that holds on every commit that a rebase visits, and an
 * untracked `.gitattributes` would block the next pull.
 */
export function setUpMerging(root: string, files: readonly AnnotatedFile[]): boolean {
  const [attributes, prefix] =
    git(root, "rev-parse", "--git-path", "info/attributes", "--show-prefix")?.split("\n") ?? [];
  if (prefix === undefined) return false;
  const driver = driverCommand();
  const isSet = git(root, "config", "--local", "merge.nestling.driver")?.trim() === driver;
  if (!isSet && git(root, "config", "--local", "merge.nestling.driver", driver) === undefined)
    throw new UserError(`Git's settings in ${root} cannot be changed.`, "Check the permissions of .git/config.");

  const path = resolve(root, attributes!);
  const old = existsSync(path) ? readFileSync(path, "utf8") : "";
  const lines = files
    .filter(({ format }) => ["conll", "jsonl", "brat"].includes(format))
    .map(({ annotationPath }) => `${patternFor(`/${prefix}${projectPath(root, annotationPath)}`)} merge=nestling`);
  const missing = [...new Set(lines)].filter((line) => !old.split(/\r?\n/).includes(line));
  if (missing.length > 0) writeWhole(path, `${old.replace(/[^\n]$/, "$&\n")}${missing.join("\n")}\n`);
  return true;
}

function patternFor(name: string): string {
  const literal = (part: string): string => part.replace(/[\\*?[]/g, "\\$&").replace(/\s/g, "?");
  const folder = literal(dirname(name).replace(/\/?$/, "/"));
  return extname(name) === "" ? folder + literal(basename(name)) : `${folder}*${literal(extname(name))}`;
}

/** Whenever Nestling does not merge a file, even because it has been uninstalled, git's own merge does. */
function driverCommand(): string {
  const quoted = (path: string): string =>
    `'${(process.platform === "win32" ? path.replaceAll("\\", "/") : path).replaceAll("'", "'\\''").replaceAll("%", "%%")}'`;
  const program = process.env.NESTLING_CLI ?? join(__dirname, "cli.js");
  const nestling = `ELECTRON_RUN_AS_NODE=1 ${quoted(process.execPath)} ${quoted(program)} merge-driver -- %O %A %B %P`;
  const byLine = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B";
  return `${nestling}; case $? in 0) ;; ${CONFLICT_STATUS}) ${byLine}; exit 1;; *) ${byLine};; esac`;
}
