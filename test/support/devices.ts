import { existsSync } from "node:fs";
import { test } from "vitest";

const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

/** Gives a process WebGPU in software, through the Vulkan driver that Debian's chromium ships. */
export const softwareGpu = existsSync(SWIFTSHADER) ? { VK_ICD_FILENAMES: SWIFTSHADER } : {};

const hasWebGpu = existsSync(SWIFTSHADER) || process.env.NESTLING_TEST_GPU === "1";
if (!hasWebGpu && process.env.CI === "true") throw new Error("WebGPU tests need the packages chromium and libvulkan1.");
if (!hasWebGpu) console.warn("SKIPPING the WebGPU tests: install chromium and libvulkan1, or set NESTLING_TEST_GPU=1.");

export const gpuTest = test.skipIf(!hasWebGpu);

export const cpu = { device: "cpu", threads: 1 } as const;

/** The machine's own GPU with NESTLING_TEST_GPU=1, and otherwise the software one. */
export function webGpu() {
  if (process.env.NESTLING_TEST_GPU !== "1") Object.assign(process.env, softwareGpu);
  return { device: "webgpu", threads: 1 } as const;
}
