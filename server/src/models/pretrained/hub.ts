import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import lockfile from "proper-lockfile";
import type { errors, RequestInit, Response } from "undici";
import { codeOf, messageOf, UserError } from "../../base/errors";
import { rename, writeWhole } from "../../base/writing";
import { hubToken, referenceOf, repositoryOf, snapshotOf } from "./hubCache";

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

/** The path of one of a model's files, or nothing if it has none of that name. */
export type FindFile = (name: string) => Promise<string | undefined>;

type Send = (
  url: string | URL,
  options: Pick<RequestInit, "method" | "redirect"> & { headers?: { range: string } },
) => Promise<Response>;

const ELSEWHERE = "Or use a folder that holds the encoder, or the builtin preset, which needs no download.";

/** A busy hub and a broken connection are tried again, over half a minute. With no network at all, nobody should wait. */
const RETRIES = {
  maxRetries: 6,
  statusCodes: [429, 500, 502, 503, 504],
  errorCodes: ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_BODY_TIMEOUT"],
};

/**
 * Lets `use` fetch a hub model's files into the standard Hugging Face cache. The hub library's own downloader neither
 * resumes nor reports progress, so this does.
 */
export async function withHub<T>(
  model: string,
  options: DownloadOptions,
  use: (find: FindFile) => Promise<T>,
): Promise<T> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    throw new UserError(`The encoder ${model} is not cached, and HF_HUB_OFFLINE is set.`, `Unset it. ${ELSEWHERE}`);
  }
  // Node's own fetch ignores HTTPS_PROXY. The library is large, so only a download loads it.
  const { EnvHttpProxyAgent, fetch, interceptors } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent().compose(interceptors.retry(RETRIES));
  const send: Send = (url, { headers, ...rest }) =>
    fetch(url, { ...rest, headers: { ...requestHeaders(), ...headers }, dispatcher, signal: options.signal });

  let commit: string | undefined;
  try {
    const result = await use(async (name) => {
      const remote = await describe(model, name, send, commit === undefined);
      if (!remote) return undefined;
      commit ??= remote.commit;
      const [blob, path] = [join(repositoryOf(model), "blobs", remote.etag), join(snapshotOf(model, commit), name)];
      await fetchBlob(blob, remote, send, options);
      link(blob, path);
      return path;
    });
    writeWhole(referenceOf(model), commit!);
    return result;
  } catch (error) {
    if (error instanceof UserError) throw error;
    options.signal?.throwIfAborted();
    throw downloadFailure(model, error);
  } finally {
    await dispatcher.destroy();
  }
}

/** @param isFirst Without the first file that is asked for, there is no such model. */
async function describe(model: string, name: string, send: Send, isFirst: boolean): Promise<RemoteFile | undefined> {
  const url = `${endpoint()}/${model}/resolve/main/${name}`;
  // The hub's own answer has the commit and the hash. The storage that it redirects large files to has neither.
  const head = (address: string | URL): Promise<Response> => send(address, { method: "HEAD", redirect: "manual" });
  let response = await head(url);
  for (let hops = 0; hops < 5 && /^\/[^/\\]/.test(response.headers.get("location") ?? ""); hops++) {
    response = await head(new URL(response.headers.get("location")!, url));
  }
  const { status, headers } = response;
  if (status === 404 && !isFirst) return undefined;
  if ([401, 403, 404].includes(status)) {
    throw new UserError(
      `Unknown encoder ${model}: it is no folder, and ${endpoint()} offers no ${name} for it (HTTP ${status}).`,
      "Check the name, as in FacebookAI/roberta-base. A private or gated model needs `hf auth login` or HF_TOKEN.",
    );
  }
  if (status >= 400) throw new Error(`HTTP ${status} for ${name}`);
  const commit = headers.get("x-repo-commit") ?? "";
  const etag = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
  // Both become file names.
  if (![commit, etag].every((id) => /^[\w-]+$/.test(id))) throw new Error(`its answer for ${name} is not a hub's`);
  return { name, url, commit, etag, size: Number(headers.get("x-linked-size") ?? headers.get("content-length")) };
}

function downloadFailure(model: string, error: unknown): UserError {
  if (error instanceof Error && error.cause) return downloadFailure(model, error.cause);
  const failure = `The encoder ${model} could not be downloaded from ${endpoint()}`;
  const kept = `what has arrived is kept. ${ELSEWHERE}`;
  if (codeOf(error) !== "UND_ERR_REQ_RETRY") {
    const cause = messageOf(error) || "no connection";
    return new UserError(`${failure}: ${cause}.`, `Check the network and HTTPS_PROXY, and try again; ${kept}`);
  }
  const { statusCode } = error as errors.RequestRetryError;
  const state = statusCode === 429 ? "limiting your requests" : "out of order";
  return new UserError(`${failure}, which is ${state} (HTTP ${statusCode}).`, `Try again in a few minutes; ${kept}`);
}

async function fetchBlob(blob: string, remote: RemoteFile, send: Send, options: DownloadOptions): Promise<void> {
  fs.mkdirSync(dirname(blob), { recursive: true });
  const retries = { retries: 7200, factor: 1, minTimeout: 1000 };
  const release = await lockfile.lock(blob, { realpath: false, retries, onCompromised: () => undefined });
  try {
    if (fs.existsSync(blob)) return;
    const partial = `${blob}.incomplete`;
    await continueDownload(partial, remote, send, options);
    // A large file's etag is its SHA-256.
    if (remote.etag.length === 64 && (await sha256(partial)) !== remote.etag) {
      fs.rmSync(partial);
      throw new UserError(`${remote.name} arrived damaged from ${endpoint()}, and was discarded.`, "Try again.");
    }
    rename(partial, blob);
  } finally {
    await release().catch(() => undefined);
  }
}

async function continueDownload(
  path: string,
  { name, url, size }: RemoteFile,
  send: Send,
  options: DownloadOptions,
): Promise<void> {
  const held = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const range = held > 0 && held < size ? { range: `bytes=${held}-` } : undefined;
  const response = await send(url, { headers: range });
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
  const token = hubToken();
  // Uncompressed, so that sizes and ranges count the file's own bytes.
  return { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
}
