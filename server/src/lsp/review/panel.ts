import { rangeOf } from "../../formats/prose";
import type { Handlers } from "../../protocol/panel";
import type { Outcome, ReviewServerApi } from "../../protocol/reviewPanel";
import { Declined } from "../host";

import type { Service } from "../service";
import type { Project } from "../workspace/project";
import { decideTogether, rulingOn } from "./deciding";
import { mentionsAt } from "./excerpts";
import { ledgerOf } from "./ledger";
import { filtered, queueView } from "./queueView";
import { addRule, removeRule } from "./rules";

/** Answers the review panel. */
export function reviewHandlers(service: Service): Handlers<ReviewServerApi> {
  const { review, workspace, decider } = service;
  const projectOf = (corpus: string | undefined): Project => workspace.projectOf(review.fileFor(corpus).textPath);
  const act = (action: () => Promise<Outcome> | Outcome): Promise<Outcome> =>
    service.exclusively(action).catch((error: unknown) => {
      if (error instanceof Declined) return null;
      throw error;
    });

  return {
    queue: async (question) => queueView(service, await review.watch(review.fileFor(question.corpus)), question),
    ledger: async ({ corpus, search }) => ledgerOf(await review.watch(review.fileFor(corpus)), search),
    close: () => review.unwatch(),
    decide: ({ verdicts }) => act(() => decideTogether(service, mentionsAt(workspace, verdicts))),
    decideAll: ({ corpus, filter, verdict }) =>
      act(async () => {
        const { mentions } = await review.watch(review.fileFor(corpus));
        return decideTogether(service, filtered(mentions, filter).map(rulingOn(verdict)), { preview: true });
      }),
    undo: ({ corpus }) =>
      act(async () => {
        const undone = await decider.undo(projectOf(corpus));
        return undone === undefined ? "There is no decision to undo." : `Undid ${undone}.`;
      }),
    takeBack: ({ corpus, ids }) =>
      act(async () => {
        const [project, wanted] = [projectOf(corpus), new Set(ids)];
        const undone = await decider.takeBack(
          project,
          project.decisions.standing().filter(({ id }) => wanted.has(id)),
        );
        return undone === undefined ? "That was no longer in force." : `Took back ${undone}.`;
      }),
    addRule: ({ corpus, rule }) => act(() => addRule(service, projectOf(corpus), rule)),
    removeRule: ({ corpus, rule }) => act(() => removeRule(service, projectOf(corpus), rule)),
    locate: (target) => {
      const { file, sentence, entity } = mentionsAt(workspace, [target])[0]!;
      const { uri, range } = workspace.buffers.placed(file.textPath).location(rangeOf(sentence, entity));
      return { uri, ...range };
    },
  };
}
