import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { folderWith } from "./folder";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A one-node cluster of this test's own, from Debian's slurm-wlm, which needs root. Gives the variables that reach it. */
export async function startSlurm() {
  const folder = folderWith();
  const at = (name) => join(folder, name);
  const env = { SLURM_CONF: at("slurm.conf") };
  const start = (program, ...args) => {
    const daemon = spawn(program, args, { env: { ...process.env, ...env }, stdio: "ignore" });
    const ended = once(daemon, "close");
    onTestFinished(async () => void (daemon.kill(), await ended));
  };

  chmodSync(folder, 0o755);
  writeFileSync(at("munge.key"), randomBytes(128), { mode: 0o600 });
  const mungeFiles = ["key", "pid", "seed"].map((kind) => `--${kind}-file=${at(`munge.${kind}`)}`);
  start("munged", "--foreground", `--socket=${at("munge.socket")}`, ...mungeFiles);
  await vi.waitUntil(() => existsSync(at("munge.socket")), 30_000);

  const host = hostname().split(".")[0];
  writeFileSync(
    env.SLURM_CONF,
    `ClusterName=test
    SlurmctldHost=${host}(127.0.0.1)
    SlurmctldPort=${await freePort()}
    SlurmdPort=${await freePort()}
    AuthInfo=socket=${at("munge.socket")}
    StateSaveLocation=${at("state")}
    SlurmdSpoolDir=${at("spool")}
    SlurmctldPidFile=${at("slurmctld.pid")}
    SlurmdPidFile=${at("slurmd.pid")}
    ProctrackType=proctrack/linuxproc
    MailProg=/bin/true
    NodeName=${host} NodeAddr=127.0.0.1 CPUs=1
    PartitionName=main Nodes=ALL Default=YES
    `,
  );
  start("slurmctld", "-D", "-i");
  start("slurmd", "-D");
  const ask = (program, ...args) => execFileSync(program, ["--noheader", ...args], { env: { ...process.env, ...env } });
  await vi.waitUntil(() => ask("sinfo", "--format=%t").toString().trim() === "idle", {
    timeout: 60_000,
    interval: 500,
  });
  return { env, isIdle: () => ask("squeue").length === 0 };
}
