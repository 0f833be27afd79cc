import { firstIndexWhere } from "../../base/collections";
import { parseBlock, type Block } from "./block";
import type { Layout } from "./layout";

export interface PlacedBlock {
  readonly block: Block;
  readonly offset: number;
}

export interface BlockedText {
  readonly text: string;
  readonly blocks: readonly PlacedBlock[];
}

/** Cuts a file at its blank lines. Blocks that an earlier version had, under the same layout, are not parsed again. */
export function readBlocks(text: string, layout: Layout, earlier?: BlockedText): PlacedBlock[] {
  if (!earlier) return cut(text, 0, text.length, (source) => parseBlock(source, layout));

  const { blocks } = earlier;
  const prefix = commonLength(text, earlier.text, "start");
  const suffix = commonLength(text.slice(prefix), earlier.text.slice(prefix), "end");
  const growth = text.length - earlier.text.length;
  // One more block on each side, because the edit may have removed the blank line next to it.
  const first = Math.max(0, firstIndexWhere(blocks.length, (i) => blocks[i]!.offset >= prefix) - 2);
  const after = firstIndexWhere(blocks.length, (i) => blocks[i]!.offset > earlier.text.length - suffix) + 1;
  const [from, to] = [blocks[first]?.offset ?? 0, (blocks[after]?.offset ?? earlier.text.length) + growth];

  const known = new Map(blocks.slice(first, after).map(({ block }) => [block.text, block]));
  // A new block gets its own copy of the text: a slice would keep this version of the whole file in memory.
  const middle = cut(text, from, to, (source) => known.get(source) ?? parseBlock(structuredClone(source), layout));
  const moved = blocks.slice(after).map(({ block, offset }) => ({ block, offset: offset + growth }));
  return blocks.slice(0, first).concat(middle, moved);
}

/** Each block runs up to a blank line, and includes its own last line end. */
function cut(text: string, from: number, to: number, blockOf: (source: string) => Block): PlacedBlock[] {
  const blankLines = /(\r\n|\n|\r(?!\n))(?:[^\S\r\n]|\u200B)*[\r\n]\s*(?<=[\r\n])/g;
  const blocks: PlacedBlock[] = [];
  for (let offset = from; offset < to;) {
    blankLines.lastIndex = offset;
    const match = blankLines.exec(text);
    blocks.push({ block: blockOf(text.slice(offset, match ? match.index + match[1]!.length : undefined)), offset });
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
