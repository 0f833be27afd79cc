import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { listRuns } from "../../server/src/runs/store";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { startSlurm } from "../support/slurm";
import { tinyCorpus } from "../support/tinyCorpus";

const out = "it's a $grid";
const sweep = (rest) => [
  ...`sweep --train train.conll --gammas 0,1 --epochs 1 --device cpu ${rest}`.split(" "),
  "--out",
  out,
];

test("without Slurm, the message names the other way to split a sweep", async () => {
  const { status, stderr } = await nestling(sweep("--slurm"), { cwd: folderWith(tinyCorpus), env: { PATH: "" } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/no sbatch on the PATH.*--shard/)]);
});

test.skipIf(process.platform === "win32")("a task is submitted again only once Slurm no longer holds it", async () => {
  const programs = { sbatch: "while read -r _; do :; done; echo 7", squeue: 'eval "$SQUEUE"' };
  const bin = folderWith(
    Object.fromEntries(Object.entries(programs).map(([name, text]) => [name, `#!/bin/sh\n${text}`])),
  );
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  const cwd = folderWith(tinyCorpus);
  const submit = async (SQUEUE) => (await nestling(sweep("--slurm"), { cwd, env: { PATH: bin, SQUEUE } })).stderr;

  expect(await submit("exit 1")).toContain("Submitted 2 of 2 runs");
  expect(await submit("echo 7_0; echo 7_1")).toContain("Nothing was submitted");
  expect(await submit("echo Unable to contact >&2; exit 1")).toMatch(/whether job 7 still waits \(Unable to contact/);
  expect(await submit("echo 7_1")).toContain("Submitted 1 of 2 runs");
  expect(await submit("echo Invalid job id specified >&2; exit 1")).toContain("Submitted 2 of 2 runs");
});

test.runIf(process.env.NESTLING_TEST_SLURM === "1")(
  "a real Slurm trains a sweep, and a repeated one adds only what is new",
  async () => {
    const { env, isIdle } = await startSlurm();
    const cwd = folderWith(tinyCorpus);
    const submit = async (rest) => {
      const { stderr } = await nestling(sweep(rest), { cwd, env });
      await vi.waitUntil(isIdle, { timeout: 150_000, interval: 500 });
      return stderr;
    };

    expect(await submit("--sbatch=--partition=absent")).toMatch(/Slurm refused.*partition/is);
    const held = (await nestling(sweep("--sbatch=--hold"), { cwd, env })).stdout.trim();
    expect((await nestling(sweep("--slurm"), { cwd, env })).stderr).toContain("Nothing was submitted");
    execFileSync("scancel", [held], { env: { ...process.env, ...env } });
    expect(await submit("--slurm")).toContain("Submitted 2 of 2 runs");
    expect(await submit("--slurm")).toContain("Nothing was submitted");
    expect(await submit("--sbatch=--time=5 --seeds 2")).toContain("Submitted 2 of 4 runs");
    expect(listRuns(join(cwd, out)).map(({ state }) => state)).toEqual(Array(4).fill("finished"));
  },
);
