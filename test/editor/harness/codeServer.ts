import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { WINDOW_SIZE, type Host, type Launch, type Window } from "./host";
import { condaPackage, onPath } from "./programs";

type CodeServer = Extract<Host, { kind: "code-server" }>;

/** The tests' selectors are VS Code's internals, so its version is pinned. */
const VERSION = "4.114.0";
const ENTRY = "share/code-server/out/node/entry.js";

/** Finds Chromium and code-server, which micromamba provides when it is absent, and installs the extension. */
export function prepareCodeServer(vsix: string, scratch: string): Host {
  const browser = onPath("chromium", "chromium-browser", "google-chrome");
  if (!browser) throw new Error("Chromium is not on the PATH");
  const prefix = condaPackage("code-server", VERSION);
  const host = { kind: "code-server", prefix, chromium: browser, extensions: join(scratch, "extensions") } as const;
  const { node, args, env } = commandLine(host, join(scratch, "profile"));
  const { status, stderr } = spawnSync(node, [...args, "--install-extension", vsix], { env, encoding: "utf8" });
  if (status !== 0) throw new Error(`it could not install ${vsix}: ${stderr}`);
  return host;
}

export async function launchCodeServer(host: CodeServer, { folder, file, profile, trusted }: Launch): Promise<Window> {
  const { node, args, env } = commandLine(host, profile);
  args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy", "--ignore-last-opened");
  if (trusted) args.push("--disable-workspace-trust");
  // Its own process group, so that one signal also ends the extension host and the language server.
  const server = spawn(node, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const stopServer = async () => {
    if (server.exitCode === null) process.kill(-server.pid!, "SIGKILL");
    await exited;
  };

  try {
    const address = await addressFrom(server.stdout);
    const browser = await chromium.launch({
      executablePath: host.chromium,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: WINDOW_SIZE, reducedMotion: "reduce" });
    const payload = JSON.stringify(file ? [["openFile", `vscode-remote://${address}${encodeURI(file)}`]] : []);
    await page.goto(`http://${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
    return { page, close: () => browser.close().finally(stopServer) };
  } catch (error) {
    await stopServer();
    throw error;
  }
}

/** bin/code-server would run whichever Node is on the PATH and split its arguments anew, so it is bypassed. */
function commandLine({ prefix, extensions }: CodeServer, profile: string) {
  const xdg = join(profile, "xdg");
  const folders = ["--user-data-dir", profile, "--extensions-dir", extensions];
  return {
    node: join(prefix, "bin/node"),
    args: [join(prefix, ENTRY), ...folders, "--disable-telemetry", "--disable-update-check"],
    env: { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: xdg, XDG_DATA_HOME: xdg, XDG_CACHE_HOME: xdg },
  };
}

function addressFrom(log: NodeJS.ReadableStream) {
  return new Promise<string>((resolve, reject) => {
    createInterface(log)
      .on("line", (line) => {
        const address = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
        if (address) resolve(address);
      })
      .on("close", () => reject(new Error("code-server ended before it listened.")));
  });
}
