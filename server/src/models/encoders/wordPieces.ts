import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
import { LRUCache } from "lru-cache";
import { unreadable } from "../tensorFile";

const MAX_PIECES_PER_WORD = 5;
const MAX_REMEMBERED_WORDS = 200_000;

/** Splits words into a pretrained encoder's pieces, one word at a time. */
export class WordPieces {
  /** The ids that open and close a sequence. */
  readonly opening: number;
  readonly closing: number;
  private readonly unknown: number;
  private readonly tokenizer: Tokenizer;
  private readonly prefix: string;
  private readonly known = new LRUCache<string, readonly number[]>({ max: MAX_REMEMBERED_WORDS });

  /** @param definition The text of a `tokenizer.json`. */
  constructor(readonly definition: string) {
    const parsed = JSON.parse(definition) as { pre_tokenizer?: unknown };
    this.tokenizer = new Tokenizer(parsed, {});
    const [opening, closing] = this.tokenizer.encode("").ids;
    if (opening === undefined || closing === undefined) throw new Error("it adds no special tokens around a text");
    [this.opening, this.closing] = [opening, closing];
    this.unknown = this.tokenizer.token_to_id("[UNK]") ?? this.tokenizer.token_to_id("<unk>") ?? closing;
    // A byte-level vocabulary spells a word in running text with its leading space.
    this.prefix = JSON.stringify(parsed.pre_tokenizer ?? null).includes('"ByteLevel"') ? " " : "";
  }

  /** At least one piece: a word that has none, such as a zero-width space, becomes the unknown piece. */
  of(word: string): readonly number[] {
    let pieces = this.known.get(word);
    if (!pieces) {
      // Some tokenizers are quadratic in a word's length, and only its first pieces are kept anyway.
      const text = this.prefix + word.normalize("NFC").slice(0, 200);
      const { ids } = this.tokenizer.encode(text, { add_special_tokens: false });
      pieces = ids.length === 0 ? [this.unknown] : ids.slice(0, MAX_PIECES_PER_WORD);
      this.known.set(word, pieces);
    }
    return pieces;
  }
}

export function readWordPieces(path: string, remedy: string): WordPieces {
  try {
    return new WordPieces(readFileSync(path, "utf8"));
  } catch (error) {
    throw unreadable(path, error, remedy);
  }
}
