import { parseTree, type Node } from "jsonc-parser";
import type { DiscontinuousEntity, Sentence, TextRange } from "../../corpus/document";
import type { Entity } from "../../corpus/span";
import { shift } from "../conll/rows";
import { KEYS } from "./fields";
import type { Passage } from "./passage";

/** One value of a file. It lasts from one reading to the next, so that an edit only moves the entries after it. */
export interface Entry {
  readonly source: string;
  offset: number;
  readonly passages: readonly Passage[];
  /** The name of its dialect and how that counts. Undefined if it is no record. */
  readonly readAs: string | undefined;
  /** Why it is no record. */
  readonly fault?: string;
  /** It is one sentence in our own form. */
  readonly isEditable: boolean;
  readonly unread: readonly string[];
  /** Those of all its passages, once they are part of a document. */
  readonly sentences: JsonSentence[];
}

export function rangeOfEntry({ offset, source }: Entry): TextRange {
  return { from: offset, to: offset + source.length };
}

/** Its offsets count from the start of the entry. */
export function treeOf({ source }: Entry): Node {
  return parseTree(source, [], { allowTrailingComma: true })!;
}

/** A sentence that moves with its entry. Only an editor needs to know where its tokens stand, so that waits. */
export class JsonSentence implements Sentence {
  readonly tokens: readonly string[];
  readonly entities: readonly Entity[];
  readonly discontinuous: readonly DiscontinuousEntity[];
  declare readonly proseRanges?: readonly TextRange[];
  declare readonly tokenRanges: readonly TextRange[];
  readonly #entry: Entry;
  readonly #passage: Passage;
  readonly #proseBefore: number;
  #withinEntry: TextRange[] | undefined;

  /** An own property, so that `{ ...sentence }` is a whole sentence too. */
  static readonly #lazyRanges: PropertyDescriptor = {
    enumerable: true,
    get(this: JsonSentence) {
      this.#withinEntry ??= this.#findRanges();
      return this.#withinEntry.map((range) => shift(range, this.#entry.offset));
    },
  };

  /** @param proseBefore The length of its document's text before this passage. */
  constructor(read: Passage["sentences"][number], passage: Passage, entry: Entry, proseBefore: number) {
    ({ tokens: this.tokens, entities: this.entities, discontinuous: this.discontinuous } = read);
    if (read.proseRanges) this.proseRanges = read.proseRanges.map((range) => shift(range, proseBefore));
    this.#entry = entry;
    this.#passage = passage;
    this.#proseBefore = proseBefore;
    Object.defineProperty(this, "tokenRanges", JsonSentence.#lazyRanges);
  }

  get entry(): Entry {
    return this.#entry;
  }

  get proseBefore(): number {
    return this.#proseBefore;
  }

  #findRanges(): TextRange[] {
    const { source } = this.#entry;
    const { isPart, prose } = this.#passage;
    const tree = recentTreeOf(this.#entry);
    const list = isPart ? find(tree, (node) => spells(node, this.tokens)) : undefined;
    if (list) return list.children!.map((token) => insideQuotes(wordIn(token)!));
    const literal = this.proseRanges && find(tree, (node) => node.value === prose);
    if (!literal) return this.tokens.map(() => ({ from: 0, to: source.length }));
    const places = placesIn(literal, source);
    const placeOf = (offset: number): number => places[offset - this.#proseBefore]!;
    return this.proseRanges.map(({ from, to }) => ({ from: placeOf(from), to: placeOf(to) }));
  }
}

let recent: { entry: WeakRef<Entry>; tree: Node } | undefined;

/** The sentences of one entry are asked in turn, and a tree takes many times the memory of its text. */
function recentTreeOf(entry: Entry): Node {
  if (recent?.entry.deref() !== entry) recent = { entry: new WeakRef(entry), tree: treeOf(entry) };
  return recent.tree;
}

function find(node: Node, test: (node: Node) => boolean): Node | undefined {
  if (test(node)) return node;
  for (const child of node.children ?? []) {
    const found = find(child, test);
    if (found) return found;
  }
  return undefined;
}

function spells({ type, children = [] }: Node, tokens: readonly string[]): boolean {
  const isToken = (child: Node, index: number): boolean => String(wordIn(child)?.value).normalize() === tokens[index];
  return type === "array" && children.length === tokens.length && children.every(isToken);
}

function wordIn(token: Node): Node | undefined {
  if (token.type !== "object") return token;
  return KEYS.word.map((key) => propertyOf(token, key)?.children![1]).find(Boolean);
}

export function propertyOf(object: Node, key: string): Node | undefined {
  return object.children?.findLast((property) => property.children?.[0]!.value === key);
}

function insideQuotes({ type, offset, length }: Node): TextRange {
  const quote = Number(type === "string");
  return { from: offset + quote, to: offset + length - quote };
}

const placesByLiteral = new WeakMap<Node, number[]>();

/** Where each UTF-16 unit of a string stands among its escapes, and at last where it ends. */
function placesIn(literal: Node, source: string): number[] {
  if (!placesByLiteral.has(literal)) {
    const { from, to } = insideQuotes(literal);
    const units = source.slice(from, to).matchAll(/\\u.{4}|\\?./gs);
    placesByLiteral.set(literal, [...Array.from(units, ({ index }) => from + index), to]);
  }
  return placesByLiteral.get(literal)!;
}
