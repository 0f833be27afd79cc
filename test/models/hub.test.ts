import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { folderWith } from "../support/folder";
import { fixture } from "./tinyModels";

afterEach(() => vi.unstubAllEnvs());

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/`, stop };
}

/** A hub on this machine that has one model, `team/tiny`. `faults` spoil the next requests for its weights. */
async function startHub(faults: ("cut" | "stall" | "corrupt" | number)[] = [], model = "bert") {
  const requests = [];
  const server = createServer((request, response) => {
    const [, name] = /^\/team\/tiny\/resolve\/main\/([\w.-]+)$/.exec(request.url) ?? [];
    requests.push({ method: request.method, name, ...request.headers });
    if (!name || !existsSync(fixture(`${model}/${name}`))) return response.writeHead(404).end();
    const isDue = name === "model.safetensors" && (request.method === "GET" || typeof faults[0] === "number");
    const fault = isDue && faults.shift();
    if (typeof fault === "number") return response.writeHead(fault, { "retry-after": "0.001" }).end();

    const bytes = readFileSync(fixture(`${model}/${name}`));
    const from = Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    response.writeHead(from ? 206 : 200, {
      etag: `"${createHash("sha256").update(bytes).digest("hex")}"`,
      "x-repo-commit": "c0ffee",
      "content-length": bytes.length - from,
      ...(from && { "content-range": `bytes ${from}-${bytes.length - 1}/${bytes.length}` }),
    });
    if (fault === "stall") return response.write(bytes.subarray(0, 1000));
    if (fault === "cut") return response.write(bytes.subarray(0, 1000), () => response.destroy());
    response.end(fault === "corrupt" ? bytes.fill(0, 2000, 3000) : bytes.subarray(from));
  });
  const { url, stop } = await listening(server);
  const cache = folderWith();
  for (const name of ["http_proxy", "https_proxy", "no_proxy"]) vi.stubEnv(name, "");
  vi.stubEnv("HF_ENDPOINT", url);
  vi.stubEnv("HF_HUB_CACHE", cache);
  vi.stubEnv("HF_TOKEN", "test-token");
  return { requests, cache, stop, port: server.address().port };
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

test.each(["old-bert", "sharded-roberta"])("so are the files of %s, whichever those are", async (model) => {
  const { requests, cache } = await startHub([], model);
  await openEncoder("team/tiny");
  expect(readdirSync(join(cache, "models--team--tiny/snapshots/c0ffee"))).toEqual(readdirSync(fixture(model)));
  requests.length = 0;
  await openEncoder("team/tiny");
  expect(requests).toEqual([]);
});

test("a cancelled download goes on from where it stopped", async () => {
  const { requests } = await startHub(["stall"]);
  const cancel = new AbortController();
  const onProgress = (file) => file === "model.safetensors" && cancel.abort();
  await expect(openEncoder("team/tiny", { onProgress, signal: cancel.signal })).rejects.toThrow("aborted");
  expect((await openEncoder("team/tiny")).tensor("embeddings.LayerNorm.bias", [16]).data).toHaveLength(16);
  expect(requests.at(-1)).toMatchObject({ name: "model.safetensors", range: "bytes=1000-" });
});

test("a busy hub and a broken connection are tried again", async () => {
  const faults = [429, 503, "cut"];
  await startHub(faults);
  expect((await openEncoder("team/tiny")).config.width).toBe(16);
  expect(faults).toEqual([]);
});

test("a hub that stays busy is said to be so", async () => {
  await startHub(Array(20).fill(429));
  await expect(openEncoder("team/tiny")).rejects.toThrow(/is limiting your requests \(HTTP 429.*in a few minutes/);
});

/** Names a proxy on this machine in the variable, and returns the tunnels that it is asked for. */
async function startProxy(variable: string, answer: (client) => void) {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    answer(client);
  });
  vi.stubEnv(variable, (await listening(proxy)).url);
  return tunnels;
}

test("downloads go through the proxy that the environment names", async () => {
  const { port } = await startHub();
  const tunnels = await startProxy("http_proxy", (client) => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(port, "127.0.0.1"), client, () => {});
  });
  await openEncoder("team/tiny");
  expect(tunnels).toContain(`127.0.0.1:${port}`);
});

test("a hub on HTTPS is asked for through the proxy of https_proxy", async () => {
  const { port } = await startHub();
  const tunnels = await startProxy("https_proxy", (client) => {
    client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  vi.stubEnv("HF_ENDPOINT", `https://127.0.0.1:${port}`);
  await expect(openEncoder("team/tiny")).rejects.toThrow("Check the network and HTTPS_PROXY");
  expect(tunnels).toContain(`127.0.0.1:${port}`);
});

test("the token of the hub's login is sent, and a ~ in HF_HOME is the home folder", async () => {
  const { requests } = await startHub();
  const home = folderWith({ "models/token": "login-token\n" });
  const env = { HOME: home, USERPROFILE: home, HF_HOME: "~/models", HF_HUB_CACHE: "", HF_TOKEN: "", HF_TOKEN_PATH: "" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  await openEncoder("team/tiny");
  expect(requests[0].authorization).toBe("Bearer login-token");
  expect(readdirSync(join(home, "models/hub"))).toEqual(["models--team--tiny"]);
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
  await expect(openEncoder(folder)).rejects.toThrow(/config\.json.*"model_type".*BERT, DistilBERT, .* or ModernBERT/);
});
