import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { UserError } from "../../base/errors";
import type { Caller } from "../../protocol/panel";
import type { Reply, Tasks } from "./thread";

/** Reading a corpus, decoding a split and t-SNE take seconds, for which typing must not wait. */
export const inThread: Caller<Tasks> = async (task, request) => {
  const thread = new Worker(join(__dirname, "runsThread.js"), { workerData: { task, request } });
  const [reply] = (await once(thread, "message")) as [Reply];
  if ("failure" in reply) throw new UserError(reply.failure, "");
  return reply.result as never;
};
