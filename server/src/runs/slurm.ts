import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { groupBy } from "../base/collections";
import { codeOf, messageOf, UserError } from "../base/errors";
import { readStored, writeStored } from "../base/storedJson";

const VERSION = 1;
const FILE = "slurm.json";

/** The task that a run was last submitted as. Slurm names the cluster only when one was asked for. */
const taskSchema = z.object({ job: z.string(), index: z.int(), cluster: z.string().optional() });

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
  const { output, refusal } = ask("sbatch", [...options, ...sbatchOptions], script.join("\n") + "\n");
  if (refusal !== undefined) {
    throw new UserError(`Slurm refused the sweep (${refusal}).`, "Correct that and run the same command again.");
  }
  const [job, cluster] = output.split(";");
  runs.forEach((run, index) => writeStored(join(run, FILE), VERSION, { job, index, cluster }));
  return job!;
}

/** Those of the runs whose task Slurm has yet to start or to end. A run's folder cannot tell that it waits there. */
export function heldBySlurm(runs: readonly string[]): string[] {
  const tasks = runs
    .filter((run) => existsSync(join(run, FILE)))
    .map((run) => ({ run, ...readStored(join(run, FILE), VERSION, taskSchema, "Delete it.") }));
  return [...groupBy(tasks, ({ job, cluster }) => `${job};${cluster}`).values()].flatMap((array) => {
    const listed = listedTasks(array[0]!);
    return array.filter(({ job, index }) => listed.includes(`${job}_${index}`)).map(({ run }) => run);
  });
}

function listedTasks({ job, cluster }: z.infer<typeof taskSchema>): string[] {
  const where = cluster ? [`--clusters=${cluster}`] : [];
  const { output, refusal } = ask("squeue", ["--noheader", "--array", "--format=%i", `--jobs=${job}`, ...where]);
  // Slurm forgets a job some minutes after its end.
  if (refusal === undefined || refusal.includes("Invalid job id")) return output.split(/\s+/);
  throw new UserError(`Slurm did not say whether job ${job} still waits (${refusal}).`, "Try again later.");
}

function ask(program: string, args: readonly string[], input?: string): { output: string; refusal?: string } {
  const { error, status, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8" });
  if (codeOf(error) === "ENOENT") {
    const nextStep = "Run this on a Slurm login node, or split with --shard.";
    throw new UserError(`There is no ${program} on the PATH.`, nextStep);
  }
  return status === 0 ? { output: stdout.trim() } : { output: "", refusal: stderr?.trim() || messageOf(error) };
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
