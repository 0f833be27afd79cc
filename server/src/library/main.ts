/** What `import … from "nestling"` gives. api.d.ts is shipped as its types. */
import { rangeOf } from "../formats/prose";
import { startTagger } from "../prediction/tagger";
import type * as api from "./api";

export const loadModel: typeof api.loadModel = async (directory, { device = "auto", threads, decode } = {}) => {
  const tagger = await startTagger({ modelDirectory: directory, device, threads }, decode);
  return {
    async tag(text) {
      const sentences = tagger.splitter.sentencesOf(text);
      return (await tagger.tag(sentences)).flatMap((entities, index) =>
        entities.map(({ type, score, ...span }) => {
          const { from, to } = rangeOf(sentences[index]!, span);
          return { start: from, end: to, type, text: text.slice(from, to), score };
        }),
      );
    },
    async tagTokens(tokens) {
      const [entities = []] = await tagger.tag(
        tokens.length > 0 ? [{ tokens: tokens.map((token) => token.normalize()) }] : [],
      );
      return entities.map(({ start, end, type, score }) => ({
        start,
        end,
        type,
        text: tokens.slice(start, end).join(" "),
        score,
      }));
    },
    dispose: () => tagger.dispose(),
  };
};
