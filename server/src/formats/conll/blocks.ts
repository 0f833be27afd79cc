import { firstIndexWhere, groupBy } from "../../base/collections";
import { SchemeEvidence } from "../../corpus/schemes";
import { parseBlock, type Block } from "./block";
import type { DecodedBlock } from "./documents";
import type { Layout } from "./layout";

/** Lasts from one reading of a file to the next, so that an edit only moves the sentences after it. */
export interface PlacedBlock {
  readonly block: Block;
  offset: number;
  decoded: DecodedBlock | undefined;
}

export interface BlockedText {
  readonly text: string;
  readonly blocks: readonly PlacedBlock[];
  /** Of all its blocks together. */
  readonly evidence: SchemeEvidence;
}

/** Cuts a file at its blank lines. It takes over the blocks of an earlier version, which had the same layout. */
export function readBlocks(text: string, layout: Layout, earlier?: BlockedText): BlockedText {
  const evidence = new SchemeEvidence();
  const parse = (source: string, offset: number): PlacedBlock => {
    const block = parseBlock(source, layout);
    evidence.include(block.evidence);
    return { block, offset, decoded: undefined };
  };
  if (!earlier) return { text, blocks: cut(text, 0, text.length, parse), evidence };

  const { blocks } = earlier;
  const prefix = commonLength(text, earlier.text, "start");
  const suffix = commonLength(text.slice(prefix), earlier.text.slice(prefix), "end");
  const growth = text.length - earlier.text.length;
  // One more block on each side, because the edit may have removed the blank line next to it.
  const first = Math.max(0, firstIndexWhere(blocks.length, (i) => blocks[i]!.offset >= prefix) - 2);
  const after = firstIndexWhere(blocks.length, (i) => blocks[i]!.offset > earlier.text.length - suffix) + 1;
  const [from, to] = [blocks[first]?.offset ?? 0, (blocks[after]?.offset ?? earlier.text.length) + growth];

  const unclaimed = groupBy(blocks.slice(first, after).reverse(), ({ block }) => block.text);
  const middle = cut(text, from, to, (source, offset) => {
    const known = unclaimed.get(source)?.pop();
    // A new block gets its own copy of the text: a slice would keep this version of the whole file in memory.
    return known ? Object.assign(known, { offset }) : parse(structuredClone(source), offset);
  });
  evidence.include(earlier.evidence);
  for (const { block } of [...unclaimed.values()].flat()) evidence.include(block.evidence, -1);
  const moved = blocks.slice(after);
  for (const placed of moved) placed.offset += growth;
  return { text, blocks: blocks.slice(0, first).concat(middle, moved), evidence };
}

/** Each block runs up to a blank line, and includes its own last line end. */
function cut(
  text: string,
  from: number,
  to: number,
  blockOf: (source: string, offset: number) => PlacedBlock,
): PlacedBlock[] {
  const blankLines = /(\r\n|\n|\r(?!\n))(?:[^\S\r\n]|\u200B)*[\r\n]\s*(?<=[\r\n])/g;
  const blocks: PlacedBlock[] = [];
  for (let offset = from; offset < to;) {
    blankLines.lastIndex = offset;
    const match = blankLines.exec(text);
    blocks.push(blockOf(text.slice(offset, match ? match.index + match[1]!.length : undefined), offset));
    offset = match ? blankLines.lastIndex : text.length;
  }
  return blocks;
}

/** Compares in shrinking steps, since the engine compares two slices far faster than a loop does their characters. */
function commonLength(a: string, b: string, side: "start" | "end"): number {
  const piece = (text: string, done: number, step: number): string =>
    side === "start" ? text.slice(done, done + step) : text.slice(text.length - done - step, text.length - done);
  const limit = Math.min(a.length, b.length);
  let done = 0;
  for (const step of [65_536, 256, 1]) {
    while (done + step <= limit && piece(a, done, step) === piece(b, done, step)) done += step;
  }
  return done;
}
