import type { LabelledSentence } from "../../server/src/corpus/document";
import { WordPieces } from "../../server/src/models/encoders/wordPieces";
import type { PretrainedEncoder } from "../../server/src/models/pretrained/encoderFiles";
import { Random } from "../../server/src/models/random";
import { floats, sizeOf } from "../../server/src/tensor/values";

const SPECIAL = ["[UNK]", "[CLS]", "[SEP]"];
const BERT_VOCABULARY = 30_522;

/** For a machine with no network: a BERT of a shape such as "6x384" with random weights, and one piece for each word. */
export function randomEncoder(shape: string, sentences: readonly LabelledSentence[]): PretrainedEncoder | undefined {
  const [layers, width] = /^(\d+)x(\d+)$/.exec(shape)?.slice(1).map(Number) ?? [];
  if (!layers || !width) return undefined;
  const words = [...new Set([...SPECIAL, ...sentences.flatMap(({ tokens }) => tokens)])].slice(0, BERT_VOCABULARY);
  return {
    config: {
      ...{ layers, width, heads: 12, innerWidth: 4 * width, vocabulary: BERT_VOCABULARY },
      ...{ positions: 512, firstPosition: 0, tokenTypes: 2, epsilon: 1e-12 },
    },
    wordPieces: new WordPieces(JSON.stringify(tokenizerOf(words))),
    identity: shape,
    tensor(name, size) {
      const [random, mean] = [new Random(name), name.endsWith("LayerNorm.weight") ? 1 : 0];
      return floats(
        new Float32Array(sizeOf(size)).map(() => mean + 0.07 * (random.fraction() - 0.5)),
        size,
      );
    },
  };
}

function tokenizerOf(words: readonly string[]): object {
  const vocab = Object.fromEntries(words.map((word, id) => [word, id]));
  return {
    added_tokens: [],
    normalizer: null,
    decoder: null,
    pre_tokenizer: { type: "WhitespaceSplit" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab,
    },
  };
}
