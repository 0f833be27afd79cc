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

const FEW = 3;

/** Translates between positions in one version of a file and keys that hold across versions. */
export class SentenceKeys {
  private readonly copies = new Map<string, SentencePosition[]>();
  private surprises = 0;

  constructor(private readonly documents: readonly LabelledDocument[]) {}

  /** Finds the sentences with any of these contents in one pass. Indexing all of a large file would hold up a keystroke. */
  lookUp(some: Iterable<string>): void {
    const wanted = new Map<string, SentencePosition[]>();
    for (const content of some) if (!this.copies.has(content)) wanted.set(content, []);
    if (wanted.size === 0) return;
    this.documents.forEach((document, documentIndex) => {
      contentsOf(document).forEach((content, sentenceIndex) =>
        wanted.get(content)?.push({ documentIndex, sentenceIndex }),
      );
    });
    for (const [content, copies] of wanted) this.copies.set(content, copies);
  }

  keyAt(at: SentencePosition): SentenceKey {
    const content = contentOf(this.documents[at.documentIndex]!.sentences[at.sentenceIndex]!);
    const copies = this.copiesOf(content);
    const copy = copies.findIndex(
      ({ documentIndex, sentenceIndex }) => documentIndex === at.documentIndex && sentenceIndex === at.sentenceIndex,
    );
    return { content, context: this.contextAt(at), copy, copies: copies.length };
  }

  /** Undefined when the sentence has changed, or can no longer be told from an identical one. */
  find(key: SentenceKey): SentencePosition | undefined {
    const copies = this.copiesOf(key.content);
    if (copies.length === 1 && key.copies === 1) return copies[0];
    const inSameContext = copies.filter((at) => this.contextAt(at) === key.context);
    if (inSameContext.length === 1) return inSameContext[0];
    return copies.length === key.copies ? copies[key.copy] : undefined;
  }

  private copiesOf(content: string): readonly SentencePosition[] {
    if (this.copies.has(content)) return this.copies.get(content)!;
    // A bulk action asks for thousands, one by one.
    this.lookUp(++this.surprises > FEW ? this.documents.flatMap(contentsOf) : [content]);
    return this.copies.get(content) ?? [];
  }

  private contextAt({ documentIndex, sentenceIndex }: SentencePosition): string {
    const { sentences } = this.documents[documentIndex]!;
    const around = [sentences[sentenceIndex - 1], sentences[sentenceIndex + 1]];
    return fingerprint(around.map((sentence) => (sentence ? contentOf(sentence) : "")));
  }
}

const contents = new WeakMap<readonly string[], string>();
const documentContents = new WeakMap<LabelledDocument, readonly string[]>();

function contentsOf(document: LabelledDocument): readonly string[] {
  if (!documentContents.has(document)) documentContents.set(document, document.sentences.map(contentOf));
  return documentContents.get(document)!;
}

/** The fingerprint of a sentence's tokens. */
export function contentOf({ tokens }: LabelledSentence): string {
  let content = contents.get(tokens);
  if (content === undefined) contents.set(tokens, (content = fingerprint(tokens)));
  return content;
}

function fingerprint(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
