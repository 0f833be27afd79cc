import type { Tensor } from "../../tensor/tensor";
import type { Architecture } from "../architecture";
import { wordsOf } from "../batch";
import { embeddingUniform } from "../initializers";
import type { Pass } from "../pass";

const UNKNOWN = 0;

/** In training, this share of known words is hidden, so that the model learns to manage on spelling and context. */
const WORD_DROPOUT = 0.1;

/** Word embeddings learned from the corpus alone. */
export function wordEncoder({ vocabulary, width }: NonNullable<Architecture["words"]>): (pass: Pass) => Tensor {
  const ids = new Map(vocabulary.map((word, index) => [word, index + 1]));
  const table = { name: "words.embedding", shape: [ids.size + 1, width], source: embeddingUniform } as const;
  return (pass) =>
    pass.embed(table, "words", (batch) =>
      wordsOf(batch).map((word) => {
        const hidden = batch.random && batch.random.fraction() < WORD_DROPOUT;
        return hidden ? UNKNOWN : (ids.get(vocabularyForm(word)) ?? UNKNOWN);
      }),
    );
}

/** Case is left to the character encoder. */
export function vocabularyForm(word: string): string {
  return word.normalize("NFC").toLowerCase();
}
