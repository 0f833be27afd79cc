import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { _electron as electron } from "playwright-core";
import { WINDOW_SIZE, type Host, type Launch, type Window } from "./host";
import { cacheFolder } from "./programs";

/** The VS Code inside the pinned code-server, so that one set of selectors serves both. */
const VERSION = "1.114.0";

/** Downloads desktop VS Code, once, and installs the extension. */
export async function prepareDesktop(vsix: string, scratch: string): Promise<Host> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error("there is no display; run the tests under xvfb-run");
  }
  const executable = await downloadAndUnzipVSCode({ version: VERSION, cachePath: join(cacheFolder, "vscode") });
  const extensions = join(scratch, "extensions");
  const args = [
    "--user-data-dir",
    join(scratch, "profile"),
    "--extensions-dir",
    extensions,
    "--install-extension",
    vsix,
  ];
  // On Windows the command line is a batch file, which only a shell can run.
  const shell = process.platform === "win32";
  const quote = (word: string) => (shell ? `"${word}"` : word);
  const cli = quote(resolveCliPathFromVSCodeExecutablePath(executable));
  const { status, stderr } = spawnSync(cli, args.map(quote), { shell, encoding: "utf8" });
  if (status !== 0) throw new Error(`it could not install ${vsix}: ${stderr}`);
  return { kind: "desktop", executable, extensions };
}

export async function launchDesktop(
  { executable, extensions }: Extract<Host, { kind: "desktop" }>,
  { folder, file, profile, trusted }: Launch,
): Promise<Window> {
  const args = [`--user-data-dir=${profile}`, `--extensions-dir=${extensions}`, "--no-sandbox", "--disable-updates"];
  if (trusted) args.push("--disable-workspace-trust");
  // Set in VS Code's own terminal, where it would make the editor start as plain Node.
  const env = { ...process.env } as Record<string, string>;
  delete env.ELECTRON_RUN_AS_NODE;
  const app = await electron.launch({
    executablePath: executable,
    args: [...args, folder, ...(file ? [file] : [])],
    env,
  });
  const page = await app.firstWindow();
  await page.setViewportSize(WINDOW_SIZE);
  return { page, close: () => app.close() };
}
