/** Where Hugging Face's own clients keep models and the login. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export function repositoryOf(model: string): string {
  const cache = pathIn("HF_HUB_CACHE") ?? pathIn("HUGGINGFACE_HUB_CACHE") ?? join(hubHome(), "hub");
  return join(cache, `models--${model.replaceAll("/", "--")}`);
}

/** The file that names the commit in use. It is written once a download is whole. */
export function referenceOf(model: string): string {
  return join(repositoryOf(model), "refs", "main");
}

export function snapshotOf(model: string, commit: string): string {
  return join(repositoryOf(model), "snapshots", commit);
}

/** The folder of a model that has been downloaded. */
export function cachedFolder(model: string): string | undefined {
  const commit = lineOf(referenceOf(model));
  return commit && snapshotOf(model, commit);
}

export function hubToken(): string | undefined {
  return process.env.HF_TOKEN || lineOf(pathIn("HF_TOKEN_PATH") ?? join(hubHome(), "token"));
}

function hubHome(): string {
  return pathIn("HF_HOME") ?? join(pathIn("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "huggingface");
}

/** A `~` is still there when the variable was quoted, or was set by something other than a shell. */
function pathIn(variable: string): string | undefined {
  return process.env[variable]?.replace(/^~(?=$|[/\\])/, () => homedir()) || undefined;
}

function lineOf(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
}
