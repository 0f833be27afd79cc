// ONNX Runtime ships inside dist/, for one platform at a time, so that no user runs its downloading install script.
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";

const BINARIES = "onnxruntime-node/bin/napi-v6";

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Those that it has binaries for, such as linux-x64. */
export function runtimePlatforms() {
  const list = (folder) => readdirSync(`node_modules/${BINARIES}/${folder}`);
  return list("").flatMap((system) => list(system).map((processor) => `${system}-${processor}`));
}

/** The CUDA libraries that the install script fetches, if somebody has run it, weigh some 300 MB. */
const filter = (path) => !/providers_(cuda|tensorrt|shared)/.test(path);

export function shipRuntime(platform) {
  const parts = [
    "onnxruntime-common/package.json",
    "onnxruntime-common/dist/cjs",
    "onnxruntime-node/package.json",
    "onnxruntime-node/dist",
    ...(platform ? [`${BINARIES}/${platform.replace("-", "/")}`] : []),
  ];
  rmSync("dist/node_modules", { recursive: true, force: true });
  for (const part of parts.filter((part) => existsSync(`node_modules/${part}`))) {
    cpSync(`node_modules/${part}`, `dist/node_modules/${part}`, { recursive: true, dereference: true, filter });
  }
}
