import { createHash } from "node:crypto";
import { z } from "zod";
import type { LabelledSentence } from "../corpus/document";

/** Names a sentence of a file by its content, so that the name outlives edits elsewhere and changes of labels. */
export const sentenceKeySchema = z.object({
  /** A fingerprint of its tokens. */
  content: z.string(),
  /** A fingerprint of the sentences around it in its document. */
  context: z.string(),
  /** Which of the file's identical sentences it is, from 0, and how many there were. */
  copy: z.int().nonnegative(),
  copies: z.int().positive(),
});

export type SentenceKey = z.infer<typeof sentenceKeySchema>;

export interface SentencePosition {
  readonly documentIndex: number;
  readonly sentenceIndex: number;
}

export interface LabelledDocument {
  readonly sentences: readonly LabelledSentence[];
}

/** Translates between positions in one version of a file and keys that hold across versions. */
export class SentenceKeys {
  private readonly copies = new Map<string, SentencePosition[]>();

  constructor(private readonly documents: readonly LabelledDocument[]) {
    for (const [documentIndex, { sentences }] of documents.entries()) {
      for (const [sentenceIndex, sentence] of sentences.entries()) {
        const content = contentOf(sentence);
        const copies = this.copies.get(content) ?? [];
        copies.push({ documentIndex, sentenceIndex });
        this.copies.set(content, copies);
      }
    }
  }

  keyAt(at: SentencePosition): SentenceKey {
    const content = contentOf(this.documents[at.documentIndex]!.sentences[at.sentenceIndex]!);
    const copies = this.copies.get(content)!;
    const copy = copies.findIndex(
      ({ documentIndex, sentenceIndex }) => documentIndex === at.documentIndex && sentenceIndex === at.sentenceIndex,
    );
    return { content, context: this.contextAt(at), copy, copies: copies.length };
  }

  /** Undefined when the sentence has changed, or can no longer be told from an identical one. */
  find(key: SentenceKey): SentencePosition | undefined {
    const copies = this.copies.get(key.content) ?? [];
    if (copies.length === 1 && key.copies === 1) return copies[0];
    const inSameContext = copies.filter((at) => this.contextAt(at) === key.context);
    if (inSameContext.length === 1) return inSameContext[0];
    return copies.length === key.copies ? copies[key.copy] : undefined;
  }

  private contextAt({ documentIndex, sentenceIndex }: SentencePosition): string {
    const { sentences } = this.documents[documentIndex]!;
    const around = [sentences[sentenceIndex - 1], sentences[sentenceIndex + 1]];
    return fingerprint(around.map((sentence) => (sentence ? contentOf(sentence) : "")));
  }
}

const contents = new WeakMap<readonly string[], string>();

/** The fingerprint of a sentence's tokens. */
export function contentOf({ tokens }: LabelledSentence): string {
  let content = contents.get(tokens);
  if (content === undefined) contents.set(tokens, (content = fingerprint(tokens)));
  return content;
}

function fingerprint(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
