import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const cliPath = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the built command line. */
export function nestling(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const settings = { cwd: options.cwd, env: { ...process.env, ...options.env }, maxBuffer: 2 ** 30 };
    execFile(process.execPath, [cliPath, ...args], settings, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
  });
}
