import { z } from "zod";
import { getOrCreate, sameItems, sharedEnds } from "../base/collections";
import type { SentenceAddress } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import type { Span } from "../corpus/span";

/** Names a sentence of a file by its content, so that the name outlives edits elsewhere and changes of labels. */
export const sentenceKeySchema = z.object({
  /** A fingerprint of its tokens. */
  content: z.string(),
  /** A fingerprint of the sentences around it in its document. */
  context: z.string(),
  /** Which of the file's identical sentences it is, from 0, and how many there were. */
  copy: z.int().nonnegative(),
  copies: z.int().positive(),
  /** The start of each neighbour's own fingerprint, for when one of them changes. */
  sides: z.tuple([z.string(), z.string()]).optional(),
  /** One letter for each token, by which it is found again after a correction. */
  sketch: z.string().optional(),
});

export type SentenceKey = z.infer<typeof sentenceKeySchema>;

interface Words {
  readonly tokens: readonly string[];
}

export type Documents = readonly { readonly sentences: readonly Words[] }[];

/** A sentence in one version of its file. */
export interface Found extends SentenceAddress {
  readonly tokens: readonly string[];
}

/** A correction changes, splits or joins a word, so so many tokens differ at most. */
const CORRECTED_TOKENS = 2;
/** A corrected sentence of this length is recognised without its neighbours. */
const DISTINCTIVE_LENGTH = 8;
const LONGEST_SKETCH = 300;

/** Translates between the sentences of one version of a file and keys that hold across versions. */
export class SentenceKeys {
  private readonly copies = new Map<string, Found[]>();
  private readonly byContext = new Map<readonly Found[], Map<string, Found[]>>();
  private all: Found[] | undefined;

  constructor(private documents: Documents) {}

  /** Whether these have the same words, as they do after a change of labels. The keys then serve them from now on. */
  holdFor(documents: Documents): boolean {
    const hasSameWords = (a: Words, b: Words): boolean => a === b || sameItems(a.tokens, b.tokens);
    const holds = sameItems(this.documents, documents, (a, b) => sameItems(a.sentences, b.sentences, hasSameWords));
    if (!holds) return false;
    documents.forEach((document, index) => {
      const known = fingerprints.get(this.documents[index]!);
      if (known) fingerprints.set(document, known);
    });
    this.documents = documents;
    return true;
  }

  /** Finds the sentences with any of these contents in one pass. Indexing all of a large file would hold up a keystroke. */
  lookUp(contents: Iterable<string>): void {
    const wanted = new Map<string, Found[]>();
    for (const content of contents) if (!this.copies.has(content)) wanted.set(content, []);
    if (wanted.size === 0) return;
    this.documents.forEach((document, documentIndex) => {
      fingerprintsIn(document).forEach((content, sentenceIndex) =>
        wanted.get(content)?.push({ documentIndex, sentenceIndex, tokens: document.sentences[sentenceIndex]!.tokens }),
      );
    });
    for (const [content, copies] of wanted) this.copies.set(content, copies);
  }

  keyAt({ documentIndex, sentenceIndex }: SentenceAddress): SentenceKey {
    const sentence = this.documents[documentIndex]!.sentences[sentenceIndex]!;
    const copies = this.copiesOf(fingerprintOf(sentence));
    const copy = copies.findIndex((at) => at.documentIndex === documentIndex && at.sentenceIndex === sentenceIndex);
    return {
      content: fingerprintOf(sentence),
      context: this.contextOf(copies[copy]!),
      copy,
      copies: copies.length,
      sides: this.sidesOf(copies[copy]!),
      ...(sentence.tokens.length <= LONGEST_SKETCH && { sketch: sketchOf(sentence.tokens) }),
    };
  }

  /** Undefined when the sentence has changed, or can no longer be told from an identical one. */
  find(key: SentenceKey): Found | undefined {
    const copies = this.copiesOf(key.content);
    if (key.copies === 1 && (copies.length === 1 || key.context === "")) return copies[0];
    const inContext = this.inContext(copies, key);
    if (inContext.length === 1) return inContext[0];
    if (copies.length <= key.copies) return copies.length === key.copies ? copies[key.copy] : undefined;
    // More copies have come, so this one is still there. It has kept a neighbour or, among twins, its place.
    const keepsASide = (found: Found): boolean =>
      this.sidesOf(found).some((side, at) => side !== "" && side === key.sides?.[at]);
    const likely = inContext.length > 0 ? inContext : copies.filter(keepsASide);
    return likely.length === 1 ? likely[0] : likely.find((found) => found === copies[key.copy]);
  }

  /** Whether the file has the sentence between the same neighbours, as the same file under another name would. */
  hasInContext(key: SentenceKey): boolean {
    const copies = this.copiesOf(key.content);
    return (key.context === "" ? copies : this.inContext(copies, key)).length > 0;
  }

  /**
   * The one sentence that the key's has become by a correction, with the way that spans move.
   * @param words A span and its text, which is all that a key without a sketch can be checked by.
   */
  findCorrected(key: SentenceKey, words: Span & { text: string }): { found: Found; move: Move } | undefined {
    this.all ??= this.documents.flatMap(({ sentences }, documentIndex) =>
      sentences.map(({ tokens }, sentenceIndex) => ({ documentIndex, sentenceIndex, tokens })),
    );
    const { sketch } = key;
    const fitting = (some: readonly Found[]): { found: Found; move: Move }[] =>
      some.flatMap((found) => {
        if (fingerprintOf(found) === key.content) return [];
        const move = sketch === undefined ? moveByText(words, found.tokens) : moveBySketch(sketch, found.tokens);
        return move ? [{ found, move }] : [];
      });
    const hasNeighbours = key.context !== NO_NEIGHBOURS;
    let fits = hasNeighbours ? fitting(this.inContext(this.all, key)) : [];
    if (fits.length === 0 && (sketch?.length ?? 0) >= (hasNeighbours ? DISTINCTIVE_LENGTH : 3))
      fits = fitting(this.all);
    return fits.length === 1 ? fits[0] : undefined;
  }

  private copiesOf(content: string): readonly Found[] {
    if (!this.copies.has(content)) this.lookUp([content]);
    return this.copies.get(content)!;
  }

  private inContext(some: readonly Found[], { context }: SentenceKey): readonly Found[] {
    const grouped = getOrCreate(this.byContext, some, () => {
      const groups = new Map<string, Found[]>();
      for (const found of some) getOrCreate(groups, this.contextOf(found), () => []).push(found);
      return groups;
    });
    return grouped.get(context) ?? [];
  }

  private sidesOf({ documentIndex, sentenceIndex }: SentenceAddress): [string, string] {
    const all = fingerprintsIn(this.documents[documentIndex]!);
    return [all[sentenceIndex - 1]?.slice(0, 4) ?? "", all[sentenceIndex + 1]?.slice(0, 4) ?? ""];
  }

  private contextOf({ documentIndex, sentenceIndex }: Found): string {
    const document = this.documents[documentIndex]!;
    let known = contexts.get(document);
    if (!known) contexts.set(document, (known = []));
    const around = [-1, 1].map((step) => fingerprintsIn(document)[sentenceIndex + step] ?? "");
    return (known[sentenceIndex] ??= fingerprintOf({ tokens: around }));
  }
}

/** Where a span of the old sentence is in the new one. Undefined if the correction has cut through its edge. */
export type Move = (span: Span) => Span | undefined;

function moveBySketch(old: string, tokens: readonly string[]): Move | undefined {
  const growth = tokens.length - old.length;
  if (Math.abs(growth) >= CORRECTED_TOKENS) return undefined;
  const { head, tail } = sharedEnds([...old], [...sketchOf(tokens)]);
  const differing = Math.max(old.length, tokens.length) - head - tail;
  if (differing > (growth === 0 ? 1 : CORRECTED_TOKENS) || 2 * differing > old.length) return undefined;
  const [from, to] = [head, old.length - tail];
  return (span) => {
    const start = span.start >= to ? span.start + growth : span.start <= from ? span.start : NaN;
    const end = span.end <= from ? span.end : span.end >= to ? span.end + growth : NaN;
    return start < end ? { start, end } : undefined;
  };
}

function moveByText({ start, end, text }: Span & { text: string }, tokens: readonly string[]): Move | undefined {
  const by = [0, 1, -1].find((by) => start + by >= 0 && tokens.slice(start + by, end + by).join(" ") === text);
  return by === undefined ? undefined : (span) => ({ start: span.start + by, end: span.end + by });
}

const NO_NEIGHBOURS = fingerprintOf({ tokens: ["", ""] });
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Documents and lists of tokens outlive an edit elsewhere in their file, and so does what is kept here. */
const fingerprints = new WeakMap<Documents[number], readonly string[]>();
const contexts = new WeakMap<Documents[number], string[]>();
const sketches = new WeakMap<readonly string[], string>();

function fingerprintsIn(document: Documents[number]): readonly string[] {
  let known = fingerprints.get(document);
  if (!known) fingerprints.set(document, (known = document.sentences.map(fingerprintOf)));
  return known;
}

function sketchOf(tokens: readonly string[]): string {
  const letterOf = (token: string): string =>
    LETTERS[[...token].reduce((sum, character) => (sum * 37 + character.codePointAt(0)!) % 65521, 0) % LETTERS.length]!;
  let known = sketches.get(tokens);
  if (known === undefined) sketches.set(tokens, (known = tokens.map(letterOf).join("")));
  return known;
}
