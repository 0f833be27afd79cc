import { rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Location } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { LabelledSentence } from "../../corpus/document";
import type { Candidate } from "../../corpus/span";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import type { Command } from "../commands/arguments";
import { placesOf } from "../places";
import type { Service } from "../service";
import { pathOf } from "../workspace/paths";
import { decideTogether, type Ruling } from "./deciding";

const WISH = "annotateFile";

type Answers = Map<LabelledSentence, readonly Candidate[]>;

/** Accepts all that the model finds in a file, outer and inner. A bare `.txt` becomes a BRAT pair. */
export const annotateFile: Command = async (service, location) => {
  const path = Location.is(location) ? pathOf(location.uri) : undefined;
  const isBare = path !== undefined && path.endsWith(".txt") && !service.workspace.fileAt(path);
  if (path === undefined || (!isBare && !service.workspace.fileAt(path))) {
    throw new UserError("This works in a column file or a .txt file.", "Open one first.");
  }
  service.enter(path);
  const created = isBare ? path.replace(/txt$/, "ann") : undefined;
  if (created) createEmpty(service, created);
  try {
    const file = service.workspace.fileAt(path);
    if (!file) throw new UserError(`${basename(path)} cannot be read as the text of a BRAT pair.`, "");
    const answers = await predict(service, file);
    service.decider.requireUnchanged(file);
    const view = service.suggestionsFor(file, { cached: (sentence) => answers.get(sentence) });
    const rulings = placesOf(file).flatMap((place) =>
      view.in(place).map((mention): Ruling => ({ ...mention, verdict: "accept" })),
    );
    if (rulings.length === 0) throw new UserError(`The model finds nothing to add in ${basename(path)}.`, "");
    service.host.tell("info", await decideTogether(service, rulings, { preview: true }));
  } catch (error) {
    if (created && service.files.read(created)?.text === "") {
      rmSync(created);
      service.filesChanged([created]);
    }
    throw error;
  }
};

function createEmpty(service: Service, path: string): void {
  if (service.files.read(path)) throw new UserError(`${basename(path)} is in the way.`, "Move it, or mend it.");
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
      const isComing = ["loading", "restarting", "ready"].includes(model.status.state);
      if (isComing && answers.size < sentences.length) return;
      for (const subscription of subscriptions) subscription.dispose();
      predictions.want(WISH, []);
      if (isComing) resolve(answers);
      else reject(new UserError("No model is active.", 'Run "Train nested-from-flat" or "Choose model" first.'));
    };
    const subscriptions = [predictions.onDidPredict(check), model.onDidChange(check)];
    predictions.want(WISH, sentences);
    check();
  });
}
