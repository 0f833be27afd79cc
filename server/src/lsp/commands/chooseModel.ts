import { join, resolve } from "node:path";
import { UserError } from "../../base/errors";
import { listRuns } from "../../runs/store";
import type { Command } from "./arguments";

const NO_MODEL = "No model";

/** Takes a run's folder as its argument, or else asks. */
export const chooseModel: Command = async (service, given) => {
  const { root } = service;
  if (!root) throw new UserError("There is no project to choose a model for.", "Open a folder or a corpus file.");
  if (typeof given === "string") return service.activateModel(resolve(root, given));

  const runs = listRuns(join(root, ".nestling", "runs")).filter(({ state }) => state === "finished");
  const answer = await service.host.pick({
    title: "Suggest with",
    choices: [
      ...runs.map(({ name, settings }) => ({ label: name, description: settings.encoder })),
      { label: NO_MODEL, description: "the corpus's own labels alone" },
    ],
    other: "the folder of another run",
  });
  if (answer === undefined) return;
  const directory = runs.find(({ name }) => name === answer)?.directory ?? resolve(root, answer);
  await service.activateModel(answer === NO_MODEL ? undefined : directory);
};
