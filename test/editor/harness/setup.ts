import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestProject } from "vitest/node";
import { prepareCodeServer } from "./codeServer";
import { prepareDesktop } from "./desktop";

const editors = { "code-server": prepareCodeServer, desktop: prepareDesktop };

/** Installs nestling.vsix in the first real editor that this machine can run. NESTLING_EDITOR names one. */
export default async function setup(project: TestProject) {
  const vsix = resolve("nestling.vsix");
  if (!existsSync(vsix)) throw new Error("There is no nestling.vsix. Run `npm run package` first.");
  const scratch = mkdtempSync(join(tmpdir(), "nestling-editor-"));
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });

  const obstacles = [];
  for (const [name, prepare] of Object.entries(editors)) {
    if ((process.env.NESTLING_EDITOR ?? name) !== name) continue;
    try {
      project.provide("editorHost", await prepare(vsix, scratch));
      console.log(`Editor tests run in ${name}.`);
      return removeScratch;
    } catch (error) {
      obstacles.push(`  ${name}: ${(error as Error).message}`);
    }
  }

  removeScratch();
  const notice = ["THE REAL-EDITOR TESTS DID NOT RUN, because no editor could be started:", ...obstacles].join("\n");
  if (process.env.CI === "true") throw new Error(notice);
  project.provide("editorHost", null);
  return () => console.error(`\n${"!".repeat(80)}\n${notice}\n${"!".repeat(80)}\n`);
}
