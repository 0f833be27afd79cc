// Stands in for dist/worker.js, on a machine whose GPU is as GPU says: "stalls", "fails to load" or "fails at work".
// It lists the jobs that it is given in jobs.log.
import { appendFileSync } from "node:fs";
import { createBirpc } from "birpc";

const [job, argument] = process.argv.slice(2);
const { device, reason } = JSON.parse(argument);
const lastly = (message) => process.send(message, () => process.exit());
appendFileSync("jobs.log", `${job} ${device}\n`);

if (job === "probe") {
  if (device === "cpu") lastly({ milliseconds: 100 });
  else lastly(process.env.GPU === "stalls" ? { failure: "SIGTERM" } : { milliseconds: 10 });
} else if (device === "cpu") {
  await import("../../dist/worker.js");
} else if (job === "train" || process.env.GPU === "fails to load") {
  process.exit(9);
} else {
  const predictor = {
    load: () => ({ name: "run", fingerprint: "", types: [], device, reason }),
    predict: () => Promise.reject("The device was lost."),
  };
  createBirpc(predictor, { post: (message) => process.send(message), on: (hear) => process.on("message", hear) });
}
