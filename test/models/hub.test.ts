import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { folderWith } from "../support/folder";
import { fixture } from "./tinyModels";

afterEach(() => vi.unstubAllEnvs());

/** A hub on this machine that has one model, `team/tiny`. `faults` spoil the next downloads of its weights. */
async function startHub(faults: ("cut" | "corrupt")[] = []) {
  const requests = [];
  const server = createServer((request, response) => {
    const [, name] = /^\/team\/tiny\/resolve\/main\/([\w.]+)$/.exec(request.url) ?? [];
    requests.push({ method: request.method, name, ...request.headers });
    if (!name) return response.writeHead(404).end();
    const bytes = readFileSync(fixture(`bert/${name}`));
    const from = Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    const etag = `"${createHash("sha256").update(bytes).digest("hex")}"`;
    response.writeHead(from ? 206 : 200, { etag, "x-repo-commit": "c0ffee", "content-length": bytes.length - from });
    const fault = request.method === "GET" && name === "model.safetensors" && faults.shift();
    if (fault === "cut") return response.write(bytes.subarray(0, 1000), () => (cut = () => response.destroy()));
    response.end(fault === "corrupt" ? bytes.fill(0, 2000, 3000) : bytes.subarray(from));
  });
  let cut = () => {};
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const cache = folderWith();
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}/`);
  vi.stubEnv("HF_HUB_CACHE", cache);
  vi.stubEnv("HF_TOKEN", "test-token");
  return { requests, cache, stop, cut: () => cut() };
}

test("an encoder is downloaded with progress into the standard cache, and then needs no request", async () => {
  const { requests, cache } = await startHub();
  const finished = [];
  const onProgress = (file, bytes, total) => bytes === total && finished.push(file);
  expect((await openEncoder("team/tiny", { onProgress })).config.layers).toBe(2);

  const files = ["config.json", "model.safetensors", "tokenizer.json"];
  expect(finished.sort()).toEqual(files);
  expect(readdirSync(join(cache, "models--team--tiny/snapshots/c0ffee")).sort()).toEqual(files);
  expect(new Set(requests.splice(0).map(({ authorization }) => authorization))).toEqual(new Set(["Bearer test-token"]));

  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await openEncoder("team/tiny");
  expect(requests).toEqual([]);
});

test("an interrupted download goes on from where it stopped", async () => {
  const { requests, cut } = await startHub(["cut"]);
  const onProgress = (file, bytes) => file === "model.safetensors" && bytes === 1000 && cut();
  await expect(openEncoder("team/tiny", { onProgress })).rejects.toThrow(
    /could not be downloaded.*what has arrived is kept/,
  );
  expect((await openEncoder("team/tiny")).tensor("embeddings.LayerNorm.bias", [16]).data).toHaveLength(16);
  expect(requests.at(-1)).toMatchObject({ name: "model.safetensors", range: "bytes=1000-" });
});

test("a download that arrives damaged is not kept", async () => {
  await startHub(["corrupt"]);
  await expect(openEncoder("team/tiny")).rejects.toThrow("model.safetensors arrived damaged");
  expect((await openEncoder("team/tiny")).config.width).toBe(16);
});

test("an unknown name and a missing network are told apart, and leave the cache empty", async () => {
  const { cache, stop } = await startHub();
  await expect(openEncoder("team/tinny")).rejects.toThrow(/Unknown encoder team\/tinny.*Check the name/);
  stop();
  await expect(openEncoder("team/tiny")).rejects.toThrow(/could not be downloaded.*Check the network.*builtin preset/);
  expect(readdirSync(cache)).toEqual([]);
});

test("an encoder of another family is refused with the families that are supported", async () => {
  const folder = folderWith({
    "config.json": '{"model_type":"gpt2"}',
    "tokenizer.json": "{}",
    "model.safetensors": "",
  });
  await expect(openEncoder(folder)).rejects.toThrow(
    /config\.json.*"model_type".*BERT, DistilBERT, RoBERTa or XLM-RoBERTa/,
  );
});
