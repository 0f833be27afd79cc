import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { codeOf, UserError } from "../base/errors";

export interface JobArray {
  /** The command that trains one run, to which the run's folder is appended. */
  readonly command: readonly string[];
  readonly runs: readonly string[];
  /** Where the tasks' logs go. */
  readonly folder: string;
  readonly sbatchOptions: readonly string[];
}

/** Submits one task for each run, and returns the job's id. */
export function submitArray({ command, runs, folder, sbatchOptions }: JobArray): string {
  const script = [
    "#!/bin/sh",
    `set -- ${runs.map((run) => quoted(resolve(run))).join(" ")}`,
    'shift "$SLURM_ARRAY_TASK_ID"',
    `exec ${command.map(quoted).join(" ")} "$1" --threads "\${SLURM_CPUS_PER_TASK:-1}"`,
  ];
  const log = join(resolve(folder).replaceAll("%", "%%"), "slurm-%A-%a.log");
  const options = ["--parsable", "--job-name=nestling", `--array=0-${runs.length - 1}`, `--output=${log}`];
  const { error, status, stdout, stderr } = spawnSync("sbatch", [...options, ...sbatchOptions], {
    input: script.join("\n") + "\n",
    encoding: "utf8",
  });
  if (status === 0) return stdout.trim().split(";")[0]!;
  if (codeOf(error) === "ENOENT") {
    throw new UserError("There is no sbatch on the PATH.", "Run this on a Slurm login node, or split with --shard.");
  }
  throw new UserError(`Slurm refused the sweep (${stderr.trim()}).`, "Correct that and run the same command again.");
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
