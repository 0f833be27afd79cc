import { reviewHandlers } from "../../../server/src/lsp/review/panel";
import type { Filter, QueueQuestion } from "../../../server/src/protocol/reviewPanel";
import type { FakeEditor } from "../fakeEditor";

export const ALL: Filter = { minScore: 0, maxScore: 1 };

/** Plays the review panel. */
export function reviewerIn(editor: FakeEditor, name: string) {
  const server = reviewHandlers(editor.service);
  const corpus = editor.path(name);
  const queue = (question: Partial<QueueQuestion> = {}) =>
    server.queue({ corpus, filter: ALL, skipped: [], ...question });
  return {
    server,
    corpus,
    queue,
    /** Such as "2 Norway LOC ORG". */
    async groups(question: Partial<QueueQuestion> = {}) {
      const { group, upcoming } = await queue(question);
      return (group ? [group, ...upcoming] : []).map(({ size, text, type, outerType }) =>
        `${size} ${text} ${type} ${outerType}`.trim(),
      );
    },
    async decide(verdict: "accept" | "reject") {
      const { mentions } = (await queue()).group!;
      return server.decide({ verdicts: mentions.map(({ target }) => ({ ...target, verdict })) });
    },
    undo: () => server.undo({ corpus }),
    ledger: (search = "") => server.ledger({ corpus, search }),
  };
}

/** `[ORG Bank of Norway] lends` as a sentence of a column file. */
export function conll(...sentences: string[]) {
  const rows = (markup: string) =>
    markup.replace(/\[(\w+) ([^\]]+)\] ?|(\S+) ?/g, (_, type, words, word) =>
      word
        ? `${word} O\n`
        : words
            .split(" ")
            .map((each: string, index: number) => `${each} ${index ? "I" : "B"}-${type}\n`)
            .join(""),
    );
  return sentences.map(rows).join("\n");
}
