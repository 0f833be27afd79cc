// Packs nestling.vsix for this machine from dist/, or with --all one package for each platform into out/packages/.
import { mkdirSync, statSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { shipRuntime, THIS_PLATFORM, runtimePlatforms } from "./runtime.mjs";

const MAX_BYTES = 40e6;

if (process.argv.includes("--all")) {
  mkdirSync("out/packages", { recursive: true });
  // With no target, a package serves every other platform, where all but the models works.
  for (const target of [...runtimePlatforms(), undefined]) {
    shipRuntime(target);
    await pack(`out/packages/nestling-${target ?? "universal"}.vsix`, target);
  }
  shipRuntime(THIS_PLATFORM);
} else {
  await pack("nestling.vsix", THIS_PLATFORM);
}

async function pack(packagePath, target) {
  await createVSIX({
    packagePath,
    target,
    // Everything is bundled, and dist/ holds its own copy of ONNX Runtime.
    dependencies: false,
    allowMissingRepository: true,
    // The README is for a clone. An extension's page can follow no relative link.
    readmePath: "media/marketplace.md",
  });
  if (statSync(packagePath).size > MAX_BYTES) throw new Error(`${packagePath} is over ${MAX_BYTES / 1e6} MB.`);
}
