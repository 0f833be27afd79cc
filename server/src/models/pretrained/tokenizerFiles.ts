/** Many encoders are published without a `tokenizer.json`. These build the one that transformers would. */
import protobuf from "protobufjs";
import { z } from "zod";

/** What matters of `tokenizer_config.json`. */
export const tokenizerOptionsSchema = z.object({
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().optional(),
});
type Options = z.infer<typeof tokenizerOptionsSchema>;

export interface TokenizerFormat {
  readonly files: readonly string[];
  /** The text of a `tokenizer.json`, from the contents of those files. */
  definition(contents: Buffer[], options: Options): string;
}

export const tokenizerFormats: readonly TokenizerFormat[] = [
  { files: ["tokenizer.json"], definition: ([json]) => String(json) },
  { files: ["vocab.txt"], definition: ([vocabulary], options) => wordPiece(String(vocabulary), options) },
  { files: ["spm.model"], definition: ([model], options) => unigram(model!, options) },
  { files: ["vocab.json", "merges.txt"], definition: ([ids, merges]) => bytePairs(String(ids), String(merges)) },
];

/** BERT's. */
function wordPiece(vocabulary: string, options: Options): string {
  const pieces = linesOf(vocabulary);
  return definitionOf(["[CLS]", "[SEP]", "[UNK]"], (piece) => pieces.lastIndexOf(piece), {
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: options.tokenize_chinese_chars ?? true,
      strip_accents: options.strip_accents ?? null,
      lowercase: options.do_lower_case ?? true,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  });
}

/** The fields of a SentencePiece model that we read. Their numbers are fixed by that library. */
const SENTENCE_PIECE = `
  syntax = "proto2";
  message Model { repeated Piece pieces = 1; optional Normalizer normalizer = 3; }
  message Piece { optional string text = 1; optional float score = 2; }
  message Normalizer { optional bytes characterMap = 2; }
`;

interface SentencePieceModel {
  readonly pieces: { text: string; score: number }[];
  readonly normalizer?: { characterMap: Uint8Array };
}

/** DeBERTa-v3's. */
function unigram(bytes: Buffer, options: Options): string {
  const message = protobuf.parse(SENTENCE_PIECE).root.lookupType("Model").decode(bytes);
  const { pieces, normalizer } = message as unknown as SentencePieceModel;
  const idOf = (piece: string): number => pieces.findIndex(({ text }) => text === piece);
  const characterMap = Buffer.from(normalizer?.characterMap ?? []).toString("base64");
  return definitionOf(["[CLS]", "[SEP]", "[UNK]"], idOf, {
    normalizer: {
      type: "Sequence",
      normalizers: [
        ...(options.do_lower_case ? [{ type: "Lowercase" }] : []),
        characterMap ? { type: "Precompiled", precompiled_charsmap: characterMap } : { type: "NFC" },
        { type: "Strip", strip_left: false, strip_right: true },
        { type: "Replace", pattern: { Regex: " {2,}" }, content: " " },
      ],
    },
    pre_tokenizer: { type: "Metaspace", replacement: "▁", prepend_scheme: "always" },
    model: { type: "Unigram", unk_id: idOf("[UNK]"), vocab: pieces.map(({ text, score }) => [text, score]) },
  });
}

/** RoBERTa's. */
function bytePairs(ids: string, merges: string): string {
  const vocab = JSON.parse(ids) as Record<string, number>;
  return definitionOf(["<s>", "</s>", "<unk>"], (piece) => vocab[piece] ?? -1, {
    normalizer: null,
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true },
    model: { type: "BPE", vocab, merges: linesOf(merges).filter((line) => !line.startsWith("#version")) },
  });
}

function definitionOf(
  special: [opening: string, closing: string, unknown: string],
  idOf: (piece: string) => number,
  parts: object,
): string {
  const missing = special.find((piece) => idOf(piece) < 0);
  if (missing) throw new Error(`it has no ${missing}`);
  const [opening, closing] = special;
  const exactly = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  return JSON.stringify({
    version: "1.0",
    added_tokens: special.map((content) => ({ id: idOf(content), content, ...exactly })),
    post_processor: { type: "BertProcessing", cls: [opening, idOf(opening)], sep: [closing, idOf(closing)] },
    decoder: null,
    ...parts,
  });
}

function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}
