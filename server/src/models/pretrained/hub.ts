import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import { getHFHubCachePath, getRepoFolderName } from "@huggingface/hub";
import lockfile from "proper-lockfile";
import { messageOf, UserError } from "../../base/errors";

export interface DownloadOptions {
  readonly onProgress?: (file: string, bytes: number, totalBytes: number) => void;
  readonly signal?: AbortSignal;
}

interface RemoteFile {
  readonly name: string;
  readonly url: string;
  readonly commit: string;
  readonly etag: string;
  readonly size: number;
}

const ELSEWHERE = "Or use a folder that holds the encoder, or the builtin preset, which needs no download.";

/**
 * The folder of a hub model in the standard Hugging Face cache, after fetching the files that it lacks. A cached
 * model causes no request. The hub library's own downloader neither resumes nor reports progress, so this does.
 */
export async function hubFolder(name: string, files: readonly string[], options: DownloadOptions): Promise<string> {
  const repository = join(getHFHubCachePath(), getRepoFolderName({ name, type: "model" }));
  const reference = join(repository, "refs", "main");
  const snapshot = (commit: string): string => join(repository, "snapshots", commit);
  if (fs.existsSync(reference)) {
    const folder = snapshot(fs.readFileSync(reference, "utf8").trim());
    if (files.every((file) => fs.existsSync(join(folder, file)))) return folder;
  }
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    throw new UserError(`The encoder ${name} is not cached, and HF_HUB_OFFLINE is set.`, `Unset it. ${ELSEWHERE}`);
  }

  try {
    const remotes: RemoteFile[] = [];
    for (const file of files) remotes.push(await describe(name, file, options));
    const { commit } = remotes[0]!;
    for (const remote of remotes) {
      const blob = join(repository, "blobs", remote.etag);
      await fetchBlob(blob, remote, options);
      link(blob, join(snapshot(commit), remote.name));
    }
    fs.mkdirSync(dirname(reference), { recursive: true });
    fs.writeFileSync(reference, commit);
    return snapshot(commit);
  } catch (error) {
    if (error instanceof UserError) throw error;
    options.signal?.throwIfAborted();
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new UserError(
      `The encoder ${name} could not be downloaded from ${endpoint()}: ${cause || "no connection"}.`,
      `Check the network and try again; what has arrived is kept. ${ELSEWHERE}`,
    );
  }
}

async function describe(model: string, name: string, { signal }: DownloadOptions): Promise<RemoteFile> {
  const url = `${endpoint()}/${model}/resolve/main/${name}`;
  // The hub's own answer has the commit and the hash. The storage that it redirects large files to has neither.
  const head = (address: string | URL): Promise<Response> =>
    fetch(address, { method: "HEAD", redirect: "manual", headers: requestHeaders(), signal });
  let response = await head(url);
  for (let hops = 0; hops < 5 && /^\/[^/\\]/.test(response.headers.get("location") ?? ""); hops++) {
    response = await head(new URL(response.headers.get("location")!, url));
  }
  const { status, headers } = response;
  if ([401, 403, 404].includes(status)) {
    throw new UserError(
      `Unknown encoder ${model}: it is no folder, and ${endpoint()} offers no ${name} for it (HTTP ${status}).`,
      "Check the name, as in FacebookAI/roberta-base. A private or gated model needs HF_TOKEN.",
    );
  }
  const commit = headers.get("x-repo-commit") ?? "";
  const etag = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
  // Both become file names.
  if (status >= 400 || ![commit, etag].every((id) => /^[\w-]+$/.test(id))) {
    throw new Error(`its answer for ${name} is not a hub's (HTTP ${status})`);
  }
  return { name, url, commit, etag, size: Number(headers.get("x-linked-size") ?? headers.get("content-length")) };
}

async function fetchBlob(blob: string, remote: RemoteFile, options: DownloadOptions): Promise<void> {
  fs.mkdirSync(dirname(blob), { recursive: true });
  const retries = { retries: 7200, factor: 1, minTimeout: 1000 };
  const release = await lockfile.lock(blob, { realpath: false, retries, onCompromised: () => undefined });
  try {
    if (fs.existsSync(blob)) return;
    const partial = `${blob}.incomplete`;
    await continueDownload(partial, remote, options);
    // A large file's etag is its SHA-256.
    if (remote.etag.length === 64 && (await sha256(partial)) !== remote.etag) {
      fs.rmSync(partial);
      throw new UserError(`${remote.name} arrived damaged from ${endpoint()}, and was discarded.`, "Try again.");
    }
    fs.renameSync(partial, blob);
  } finally {
    await release().catch(() => undefined);
  }
}

async function continueDownload(
  path: string,
  { name, url, size }: RemoteFile,
  options: DownloadOptions,
): Promise<void> {
  const held = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const range = held > 0 && held < size ? { range: `bytes=${held}-` } : undefined;
  const response = await fetch(url, { headers: { ...requestHeaders(), ...range }, signal: options.signal });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} for ${name}`);

  let bytes = response.status === 206 ? held : 0;
  const output = fs.openSync(path, bytes > 0 ? "a" : "w");
  try {
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      fs.writeFileSync(output, chunk);
      bytes += chunk.length;
      options.onProgress?.(name, bytes, Math.max(bytes, size));
    }
  } finally {
    fs.closeSync(output);
  }
  if (bytes < size) throw new Error(`${name} ended after ${bytes} of ${size} bytes`);
}

function link(blob: string, path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(path, { force: true });
  try {
    fs.symlinkSync(relative(dirname(path), blob), path);
  } catch {
    // Windows allows symbolic links only in developer mode.
    fs.linkSync(blob, path);
  }
}

async function sha256(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(fs.createReadStream(path), hash);
  return hash.digest("hex");
}

function endpoint(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}

function requestHeaders(): Record<string, string> {
  const token = process.env.HF_TOKEN;
  // Uncompressed, so that sizes and ranges count the file's own bytes.
  return { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
}
