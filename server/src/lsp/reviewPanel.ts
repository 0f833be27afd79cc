import { basename, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Connection } from "vscode-languageserver";
import { UserError } from "../base/errors";
import { projectPath } from "../base/paths";
import { projectFiles } from "../config/projectFiles";
import { Declined } from "../editing/editor";
import { takeBack, undo } from "../editing/inverse";
import { changingRule } from "../editing/steps";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { sentenceAt } from "../formats/changes";
import { rangeOf } from "../formats/prose";
import { recognise } from "../formats/recognise";
import { counted } from "../formats/wording";
import type { Corpus, CorpusSentence } from "../project/corpus";
import { readLabels } from "../project/read";
import { Workspace } from "../project/workspace";
import type { Handlers } from "../protocol/panel";
import { REVIEW_CHANGED, reviewRequest, type Outcome, type ReviewServerApi } from "../protocol/reviewPanel";
import { release } from "../release/release";
import { agreementIn } from "../review/agreement";
import { historyOf } from "../review/history";
import { pageOf } from "../review/page";
import type { Asked } from "../review/questions";
import type { Review } from "../review/review";
import { shown } from "../review/wire";
import { answerPanel } from "./panelRequests";
import type { Service } from "./service";
import { paletteOf } from "./workspace/palette";

const AFTER_CHANGE_MS = 600;
const DOUBTS_WAIT_MS = 1000;
const REQUEST = "review";
/** The queue is weighed again whenever the model has read so many more sentences. */
const PREDICTIONS_PER_RESCORING = 1500;

export function registerReview(connection: Connection, service: Service): void {
  answerPanel(
    connection,
    reviewRequest,
    reviewHandlers(service, () => void connection.sendNotification(REVIEW_CHANGED)),
  );
}

/** Answers the review panel. @param onChange Hears that the page may be out of date. */
export function reviewHandlers(service: Service, onChange = (): void => {}): Handlers<ReviewServerApi> {
  const { workspace, writer, buffers, predictions } = service;
  let watched: Review | undefined;
  let asked = new Map<string, Asked>();
  let [predicted, timer] = [0, undefined as NodeJS.Timeout | undefined];
  predictions.on("predict", ({ length }) => (predicted += length));
  service.on("change", () => {
    clearTimeout(timer);
    if (watched) timer = setTimeout(onChange, AFTER_CHANGE_MS).unref();
  });

  const corpusAt = (path: string | undefined): Corpus => workspace.corpusOf(fileFor(service, path));
  const reviewAt = async (path: string | undefined): Promise<Review> => {
    const corpus = corpusAt(path);
    service.enter(corpus.files[0]!.textPath);
    await workspace.currentFilesOf(corpus);
    corpus.project.requireReadable();
    await service.reviews.suggesterOf(corpus).ready();
    const review = service.reviewOf(corpus);
    if (review !== watched && review.suggester.model)
      predictions.want(REQUEST, review.sentencesToPredict, { inBackground: true });
    return (watched = review);
  };
  const act = (action: () => Promise<Outcome>): Promise<Outcome> =>
    service.exclusively(action).catch((error: unknown) => {
      if (error instanceof Declined) return null;
      throw error;
    });
  const questionWith = (id: string): Asked => {
    if (asked.has(id)) return asked.get(id)!;
    throw new UserError("This page is out of date, so nothing was changed.", "Answer the new one.");
  };

  return {
    async page({ corpus: path, focus, skipped, resume }) {
      const review = await reviewAt(path);
      const { corpus } = review.suggester;
      if (predicted >= Math.min(PREDICTIONS_PER_RESCORING, review.entities.byKey.size / 2)) {
        predicted = 0;
        review.rescore();
      }
      review.skipped = new Set(skipped);
      await Promise.race([review.doubts.prepare(focus), delay(focus.mode === "doubts" ? DOUBTS_WAIT_MS : 0)]);
      const doubting = review.doubts.progress(focus);
      if (doubting !== undefined) setTimeout(onChange, AFTER_CHANGE_MS).unref();
      asked = new Map(pageOf(review, focus, resume).map((question) => [question.key, question]));
      const { files, project } = corpus;
      const nameOf = ({ path }: CorpusSentence): string => projectPath(project.root, path);
      const types = [...new Set([...corpus.types.keys(), ...files[0]!.declaredTypes.keys()])];
      paletteOf(corpus).include(types);
      return {
        corpus: files[0]!.textPath,
        title:
          files.length === 1
            ? basename(files[0]!.textPath)
            : `${basename(project.root)}, ${counted(files.length, "file")}`,
        questions: [...asked].map(([id, question]) => shown(question, id, nameOf)),
        types: types.map((name) => ({
          name,
          colour: paletteOf(corpus).colourOf(name, files[0]!.declaredTypes.get(name)?.colour),
        })),
        doubting,
        unsaved: files
          .map(({ annotationPath }) => annotationPath)
          .filter((each) => service.documents.hasUnsavedChanges(each)),
      };
    },
    status: async ({ corpus }) => (await reviewAt(corpus)).statusInTurns(),
    answer: ({ corpus, answers }) =>
      act(async () => {
        const review = await reviewAt(corpus);
        const step = review.stepFor(answers.map(({ id, answer }) => [questionWith(id), answer]));
        await service.apply(review.suggester.corpus.files[0]!.textPath, step, { save: true });
        asked.clear();
        return `Answered ${counted(answers.length, "question")}.`;
      }),
    undo: ({ corpus }) =>
      act(async () => {
        const undone = await undo(writer, corpusAt(corpus).project, { save: true });
        return undone === undefined ? "There is no decision to undo." : `Undid ${undone}.`;
      }),
    async history({ corpus, search }) {
      const { suggester, options } = await reviewAt(corpus);
      return historyOf(suggester.corpus, options.author, search);
    },
    async agreement({ corpus }) {
      const { project, files } = (await reviewAt(corpus)).suggester.corpus;
      return agreementIn(project.labelsOfEach(files));
    },
    takeBack: ({ corpus, step }) =>
      act(async () => {
        const undone = await takeBack(writer, corpusAt(corpus).project, step, { save: true });
        return undone === undefined ? "That was no longer in force." : `Took back ${undone}.`;
      }),
    changeRule: ({ corpus, rule, removed }) =>
      act(async () => {
        const { project } = corpusAt(corpus);
        const step = changingRule(project, buffers, rule, removed);
        await writer.apply(project, step);
        return `Finished ${step.doing}.`;
      }),
    release: ({ corpus, out, ...options }) =>
      act(async () => {
        const review = await reviewAt(corpus);
        const { files, project } = review.suggester.corpus;
        const read = readLabels(
          files.map(({ textPath }) => textPath),
          {},
          new Workspace({ files: buffers, folders: workspace.folders }),
        );
        return release(read.files, review, { ...options, out: resolve(project.root, out) });
      }),
    locate({ id, example }) {
      const { sentence, outer } = questionWith(id).examples[example]!;
      const inFile = sentenceAt(workspace.fileAt(sentence.path)?.documents ?? [], sentence.at);
      if (!inFile) throw new UserError("The sentence is no longer in its file.", "");
      const { uri, range } = buffers.placed(sentence.path).location(rangeOf(inFile, outer));
      return { uri, ...range };
    },
    isCorpusFile: ({ path }) => recognise(path, projectFiles) !== undefined,
    close() {
      watched = undefined;
      predictions.want(REQUEST, []);
    },
  };
}

/** The annotated file at the path, or else the one last worked in, or else the first of the project's corpus. */
function fileFor({ workspace, buffers, lastPath, project }: Service, given: string | undefined): AnnotatedFile {
  const firstIn = (paths: readonly (string | undefined)[]): AnnotatedFile | undefined => {
    for (const path of paths.filter((each) => each !== undefined)) {
      const entries = buffers.list(path);
      const file = entries ? firstIn(entries.map(({ name }) => join(path, name))) : workspace.fileAt(path);
      if (file) return file;
    }
    return undefined;
  };
  const file = firstIn([given, lastPath]) ?? firstIn(project?.corpora.flat() ?? []);
  if (file) return file;
  throw new UserError("No corpus is open.", "Open a column file, or the text of a BRAT or BSNLP pair.");
}
