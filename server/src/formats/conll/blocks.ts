import { between, firstIndexWhere, groupBy, sharedEnds } from "../../base/collections";
import { SchemeEvidence, type SchemeName } from "../../corpus/schemes";
import type { PiecedText } from "../piecedText";
import { parseBlock, type Block, type DocumentStart } from "./block";
import type { Layout } from "./layout";
import { LineReader } from "./line";
import type { BlockProblem } from "./rowProblems";
import type { ColumnSentence } from "./sentence";

/** A block as read under one scheme. */
export interface DecodedBlock {
  readonly scheme: SchemeName;
  readonly items: readonly (ColumnSentence | DocumentStart)[];
  readonly problems: readonly BlockProblem[];
  readonly votes: number;
}

/** Lasts from one reading of a file to the next, so that an edit only moves the sentences after it. */
export interface PlacedBlock {
  readonly block: Block;
  offset: number;
  decoded: DecodedBlock | undefined;
}

export interface BlockedText {
  readonly text: PiecedText;
  readonly blocks: PlacedBlock[];
  /** Of all its blocks together. */
  readonly evidence: SchemeEvidence;
}

/** The run of blocks that an edit took out, and the run that took its place. */
export interface Swap {
  readonly removed: readonly PlacedBlock[];
  readonly added: readonly PlacedBlock[];
}

/** Cuts a file between its sentences. It takes over the blocks of an earlier version, which had the same layout. */
export function readBlocks(text: PiecedText, layout: Layout, earlier?: BlockedText): BlockedText & { swap?: Swap } {
  const evidence = new SchemeEvidence();
  const lines = new LineReader(layout);
  const parse = (source: string, offset: number): PlacedBlock => {
    const block = parseBlock(source, lines);
    evidence.include(block.evidence);
    return { block, offset, decoded: undefined };
  };
  if (!earlier) return { text, blocks: cut(text.toString(), 0, layout, parse), evidence };

  const { blocks } = earlier;
  const { prefix, suffix } = text.sharedWith(earlier.text);
  const growth = text.length - earlier.text.length;
  // One more block on each side, because the edit may have removed the blank line next to it.
  const first = Math.max(0, firstIndexWhere(blocks.length, (i) => blocks[i]!.offset >= prefix) - 2);
  const after = firstIndexWhere(blocks.length, (i) => blocks[i]!.offset > earlier.text.length - suffix) + 1;
  const [from, to] = [blocks[first]?.offset ?? 0, (blocks[after]?.offset ?? earlier.text.length) + growth];

  const old = blocks.slice(first, after);
  const unclaimed = groupBy(old.toReversed(), ({ block }) => block.text);
  const middle = cut(text.slice(from, to), from, layout, (source, offset) => {
    const known = unclaimed.get(source)?.pop();
    // A new block gets its own copy of the text: a slice would keep all that it was cut from in memory.
    return known ? Object.assign(known, { offset }) : parse(structuredClone(source), offset);
  });
  evidence.include(earlier.evidence);
  for (const { block } of [...unclaimed.values()].flat()) evidence.include(block.evidence, -1);
  for (let index = after; index < blocks.length; index++) blocks[index]!.offset += growth;
  const kept = sharedEnds(old, middle);
  const swap = { removed: between(old, kept), added: between(middle, kept) };
  return { text, blocks: replaced(blocks, first, after, middle), evidence, swap };
}

/** In place if the count stays, as at nearly every keystroke, since a large file's list is slow to copy. */
function replaced(blocks: PlacedBlock[], first: number, after: number, middle: readonly PlacedBlock[]): PlacedBlock[] {
  if (middle.length !== after - first) return blocks.slice(0, first).concat(middle, blocks.slice(after));
  middle.forEach((placed, index) => (blocks[first + index] = placed));
  return blocks;
}

/** Each block runs up to a blank line, and includes its own last line end. A table that names its sentences is one. */
function cut(
  text: string,
  start: number,
  { sentenceColumn, arrangement, isQuoted }: Layout,
  blockOf: (source: string, offset: number) => PlacedBlock,
): PlacedBlock[] {
  if (sentenceColumn !== undefined) return [blockOf(text, start)];
  const gap =
    arrangement === "items" || (arrangement === "lists" && !isQuoted)
      ? /(\r\n|\n|\r)[\r\n]*/g
      : /(\r\n|\n|\r(?!\n))(?:[^\S\r\n]|\u200B)*[\r\n]\s*(?<=[\r\n])/g;
  const blocks: PlacedBlock[] = [];
  for (let offset = 0; offset < text.length;) {
    gap.lastIndex = offset;
    const match = gap.exec(text);
    blocks.push(blockOf(text.slice(offset, match ? match.index + match[1]!.length : undefined), start + offset));
    offset = match ? gap.lastIndex : text.length;
  }
  return blocks;
}
