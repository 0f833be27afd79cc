import { UserError } from "../base/errors";
import type { LabelledSentence } from "../corpus/document";
import type { Entity } from "../corpus/span";
import type { Comparison } from "./nested";

export interface Side {
  /** For messages. */
  readonly name: string;
  readonly documents: readonly { readonly id: string; readonly sentences: readonly LabelledSentence[] }[];
}

/** Where a token begins in a stretch. Sentences count through all of its side's documents. */
export interface TokenStart {
  readonly offset: number;
  readonly sentenceIndex: number;
  readonly tokenIndex: number;
}

/** Whole sentences on both sides. Its entities count the characters of `text`, which has no white space. */
export interface Stretch extends Comparison {
  readonly text: string;
  readonly goldTokens: readonly TokenStart[];
}

const SAME_TEXT = "Both sides must have the same text, in the same order.";

/**
 * Pairs gold and predicted entities by the characters they cover, white space aside. The two sides may therefore split
 * tokens and sentences differently, as two BRAT annotations of one text do.
 * @throws UserError at the first place where the texts differ.
 */
export function align(gold: Side, predicted: Side): Stretch[] {
  const [goldText, predictedText] = [new Reader(gold), new Reader(inOrderOf(gold, predicted))];
  const comparisons: Stretch[] = [];
  while (!goldText.isDone || !predictedText.isDone) {
    // Sentences are gathered until both sides end one at the same character.
    let agreed = 0;
    do {
      const isLevel = goldText.text.length === predictedText.text.length;
      const goldIsNext = isLevel ? !goldText.isDone : goldText.text.length < predictedText.text.length;
      const [behind, ahead] = goldIsNext ? [goldText, predictedText] : [predictedText, goldText];
      if (behind.isDone) throw new UserError(`${behind.name} ends where ${ahead.describe(agreed)}.`, SAME_TEXT);
      behind.readSentence();
      for (; agreed < Math.min(behind.text.length, ahead.text.length); agreed++) {
        if (behind.text[agreed] === ahead.text[agreed]) continue;
        throw new UserError(`${goldText.describe(agreed)}, but ${predictedText.describe(agreed)}.`, SAME_TEXT);
      }
    } while (goldText.text.length !== predictedText.text.length);
    const { text, starts: goldTokens } = goldText;
    comparisons.push({ text, goldTokens, gold: goldText.take(), predicted: predictedText.take() });
  }
  return comparisons;
}

/** When both sides name the same documents, their order does not matter. */
function inOrderOf(gold: Side, { name, documents }: Side): Side {
  const byId = new Map(documents.map((document) => [document.id, document]));
  const ordered = gold.documents.flatMap(({ id }) => byId.get(id) ?? []);
  const isPermutation = ordered.length === gold.documents.length && ordered.length === documents.length;
  return { name, documents: isPermutation ? ordered : documents };
}

/** Gathers one side's sentences into a stretch of text, with entities that count its characters. */
class Reader {
  readonly name: string;
  text = "";
  private entities: Entity[] = [];
  starts: TokenStart[] = [];
  private readonly sentences: readonly LabelledSentence[];
  private next = 0;

  constructor({ name, documents }: Side) {
    this.name = name;
    this.sentences = documents.flatMap(({ sentences }) => sentences);
  }

  get isDone(): boolean {
    return this.next === this.sentences.length;
  }

  readSentence(): void {
    const sentenceIndex = this.next++;
    const { tokens, entities } = this.sentences[sentenceIndex]!;
    const offsets = [this.text.length];
    for (const [tokenIndex, token] of tokens.entries()) {
      this.starts.push({ offset: this.text.length, sentenceIndex, tokenIndex });
      // A token of nothing but white space still needs a width, or two spans would become one.
      this.text += token.replace(/\s/g, "") || " ";
      offsets.push(this.text.length);
    }
    for (const { start, end, type } of entities)
      this.entities.push({ start: offsets[start]!, end: offsets[end]!, type });
  }

  take(): Entity[] {
    const { entities } = this;
    [this.text, this.entities, this.starts] = ["", [], []];
    return entities;
  }

  describe(offset: number): string {
    const { sentenceIndex, tokenIndex } = this.starts.findLast((start) => start.offset <= offset)!;
    const words = this.sentences[sentenceIndex]!.tokens.slice(tokenIndex, tokenIndex + 4).join(" ");
    return `${this.name} has ${JSON.stringify(words)} (sentence ${sentenceIndex + 1}, token ${tokenIndex + 1})`;
  }
}
