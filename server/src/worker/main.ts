import { json } from "node:stream/consumers";
import { messageOf, UserError } from "../base/errors";
import type { WorkerJob } from "../base/workerProcess";
import type { ProbeRequest } from "../protocol/devices";
import type { TrainingJob } from "../protocol/runs";
import { workQueue } from "../runs/queue";
import { timeWorkload } from "../runtime/probe";
import { giveWay } from "./giveWay";
import { predict } from "./predict";
import { train } from "./train";

const jobs: Record<WorkerJob, (argument: never) => Promise<void>> = {
  probe: (request: ProbeRequest) =>
    timeWorkload(request).then(
      (milliseconds) => reply({ milliseconds }),
      (error) =>
        reply({ failure: error instanceof UserError ? error.message : messageOf(error).split("\n")[0]!.slice(-200) }),
    ),
  predict,
  train: (job: TrainingJob) => train(job, reply).then(reply),
  queue: async () => (giveWay(), workQueue((await json(process.stdin)) as string[])),
};

/** Resolves once the message has left, or the parent has. */
function reply(message: object): Promise<void> {
  return new Promise((resolve) => process.send!(message, () => resolve()));
}

const [job, argument] = process.argv.slice(2) as [WorkerJob, string];
void jobs[job](JSON.parse(argument) as never).then(() => process.exit());
