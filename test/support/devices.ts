import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import runtime from "onnxruntime-node";
import { beforeAll, expect, test, vi } from "vitest";
import { Session } from "../../server/src/runtime/session";
import { Tensor } from "../../server/src/tensor/tensor";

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

/** The runtime drops its shaders with its last session, and compiling them is most of a test's work on a software GPU. */
export function shareShadersBetweenTests() {
  if (!hasWebGpu) return;
  beforeAll(async () => {
    const x = Tensor.input("x", [1]);
    const session = await Session.create({ inputs: [x], outputs: new Map([["y", x.square()]]) }, webGpu());
    return () => session.dispose();
  });
}

/** Runs some work, and gives every node that the runtime's own profiler saw it compute. */
export async function profiled(work) {
  const folder = mkdtempSync(join(tmpdir(), "nestling-profile-"));
  const create = runtime.InferenceSession.create.bind(runtime.InferenceSession);
  let count = 0;
  const spy = vi.spyOn(runtime.InferenceSession, "create").mockImplementation(async (model, options) => {
    const profileFilePrefix = join(folder, String(count++));
    const session = await create(model, { ...options, enableProfiling: true, profileFilePrefix });
    const release = session.release.bind(session);
    return Object.assign(session, { release: () => (session.endProfiling(), release()) });
  });
  try {
    const result = await work();
    const nodes = readdirSync(folder)
      .flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")))
      .filter(({ cat, args }) => cat === "Node" && args.provider)
      .map(({ args }) => ({
        operator: args.op_name,
        isOnGpu: args.provider === "WebGpuExecutionProvider",
        givesFloats: args.output_type_shape.some((output) => "float" in output),
      }));
    return { result, nodes };
  } finally {
    spy.mockRestore();
    rmSync(folder, { recursive: true });
  }
}

/** Sizes and indexes may be worked out on the CPU, but no number that a model computes with may go there. */
export function expectAllOnGpu(nodes) {
  const floating = nodes.filter(({ givesFloats }) => givesFloats);
  expect(floating.length).toBeGreaterThan(20);
  const strays = floating.filter(({ isOnGpu, operator }) => !isOnGpu || operator === "MemcpyToHost");
  expect([...new Set(strays.map(({ operator }) => operator))]).toEqual([]);
}
