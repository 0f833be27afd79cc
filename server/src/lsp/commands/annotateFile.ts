import { rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Location } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { LabelledSentence } from "../../corpus/document";
import type { Candidate } from "../../corpus/span";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import { counted } from "../../formats/wording";
import { FileSuggestions } from "../suggestions";
import { requireUnchanged, ruling, type Command } from "./arguments";
import { placesOf } from "../../project/places";
import type { Service } from "../service";
import { pathOf } from "../workspace/paths";

const REQUEST = "annotateFile";

type Answers = Map<LabelledSentence, readonly Candidate[]>;

/** Accepts all that the model finds in a file, outer and inner. A bare `.txt` becomes a BRAT pair. */
export const annotateFile: Command = async (service, location) => {
  const path = Location.is(location) ? pathOf(location.uri) : undefined;
  const isBare = path !== undefined && path.endsWith(".txt") && !service.workspace.fileAt(path);
  if (path === undefined || (!isBare && !service.workspace.fileAt(path))) {
    throw new UserError("This works in a column file or a .txt file.", "Open one first.");
  }
  service.enter(path);
  if (!isComing(service)) throw noModel();
  const created = isBare ? path.replace(/txt$/, "ann") : undefined;
  if (created) createEmpty(service, created);
  try {
    const file = service.workspace.fileAt(path);
    if (!file) throw new UserError(`${basename(path)} cannot be read as the text of a BRAT pair.`, "");
    await service.reviews.suggesterOf(service.workspace.corpusOf(file)).ready();
    const answers = await predict(service, file);
    requireUnchanged(service, file);
    const view = new FileSuggestions(file, service);
    if (view.isHeldOut)
      throw new UserError(
        `${basename(path)} is in dev or test, which no model may label.`,
        "Label it by blind cards in the review.",
      );
    const rulings = placesOf(file).flatMap((place) =>
      view
        .rank(place, answers.get(place.sentence))
        .map((entity) => ({ ...ruling({ ...place, entity }, "accept"), inBulk: true })),
    );
    if (rulings.length === 0) throw new UserError(`The model finds nothing to add in ${basename(path)}.`, "");
    const what = `${counted(rulings.length, "suggestion")} in ${basename(path)}`;
    await service.apply(path, {
      doing: `accepting ${what}`,
      rulings,
      warnings: [`Accept ${what}? One undo takes it back.`],
    });
    service.host.tell("info", `Accepted ${what}.`);
  } catch (error) {
    if (created && service.buffers.read(created)?.text === "") {
      rmSync(created);
      service.filesChanged([created]);
    }
    throw error;
  }
};

function createEmpty(service: Service, path: string): void {
  if (service.buffers.read(path)) throw new UserError(`${basename(path)} is in the way.`, "Move it, or mend it.");
  writeFileSync(path, "", { flag: "wx" });
  service.filesChanged([path]);
}

/** The model's answer for every sentence of the file. A long file has more of them than the cache keeps. */
function predict({ model, predictions }: Service, file: AnnotatedFile): Promise<Answers> {
  const sentences = placesOf(file).map(({ sentence }) => sentence);
  const answers: Answers = new Map();
  return new Promise((resolve, reject) => {
    const check = (): void => {
      for (let next = sentences[answers.size]; next; next = sentences[answers.size]) {
        const candidates = predictions.cached(next);
        if (!candidates) break;
        answers.set(next, candidates);
      }
      if (isComing({ model }) && answers.size < sentences.length) return;
      predictions.off("predict", check);
      model.off("change", check);
      predictions.want(REQUEST, []);
      if (isComing({ model })) resolve(answers);
      else reject(noModel());
    };
    predictions.on("predict", check);
    model.on("change", check);
    predictions.want(REQUEST, sentences);
    check();
  });
}

function isComing({ model }: Pick<Service, "model">): boolean {
  return ["loading", "restarting", "ready"].includes(model.status.state);
}

function noModel(): UserError {
  return new UserError("No model is active.", 'Run "Train nested-from-flat" or "Choose model" first.');
}
