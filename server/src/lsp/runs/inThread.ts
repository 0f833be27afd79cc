import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Caller } from "../../protocol/panel";
import type { Tasks } from "./thread";

/** Reading a corpus, decoding a split and t-SNE take seconds, for which typing must not wait. */
export const inThread: Caller<Tasks> = async (task, request) => {
  const thread = new Worker(join(__dirname, "runsThread.js"), { workerData: { task, request } });
  // What the thread throws, this rejects with.
  return (await once(thread, "message"))[0] as never;
};
