import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

export const cacheFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "nestling");

/** The path of the first of these programs that is installed. */
export function onPath(...programs: string[]) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}

/** The folder that a program from conda-forge is installed in. micromamba fetches it the first time. */
export function condaPackage(name: string, version: string) {
  const prefix = join(cacheFolder, `${name}-${version}`);
  if (existsSync(join(prefix, "bin", name))) return prefix;
  if (!onPath("micromamba")) throw new Error(`it is not in ${prefix}, and micromamba is not on the PATH to fetch it`);
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
  execFileSync("micromamba", [...create, `${name}=${version}`], { stdio: "inherit" });
  return prefix;
}
