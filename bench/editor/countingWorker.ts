import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Puts a script before the model's process that counts its calls. The server must be started with `env`. */
export function countingWorker(folder: string): { env: Record<string, string>; calls: () => number } {
  const [script, tally] = [join(folder, "worker.cjs"), join(folder, "calls")];
  writeFileSync(
    script,
    `if (process.argv[2] === "predict") process.on("message", ({ m }) => m === "predict" && require("fs").appendFileSync(${JSON.stringify(tally)}, "."));
    require(${JSON.stringify(resolve("dist/worker.js"))});`,
  );
  return { env: { NESTLING_WORKER: script }, calls: () => (existsSync(tally) ? readFileSync(tally).length : 0) };
}
