import { basename } from "node:path";
import type { Document } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import type { Problem } from "../annotatedFile";
import type { Block, BlockProblem, DocumentStart } from "./block";
import type { PlacedBlock } from "./blocks";
import { orderVotes } from "./layers";
import type { Layout } from "./layout";
import type { Spelling } from "./notation";
import { shift } from "./rows";
import { ColumnSentence, decodeRows, type DecodedRows } from "./sentence";

interface DecodedBlock {
  readonly scheme: SchemeName;
  readonly items: readonly (DecodedRows | DocumentStart)[];
  readonly votes: number;
}

const decodedBlocks = new WeakMap<Block, DecodedBlock>();

/** `votes` is positive where outer entities take the earlier layers, negative where inner ones do, and 0 if flat. */
export function assembleDocuments(
  path: string,
  blocks: readonly PlacedBlock[],
  layout: Layout,
  spelling: Spelling,
): { documents: Document[]; problems: Problem[]; votes: number } {
  const parts: { id: string | undefined; sentences: ColumnSentence[] }[] = [{ id: undefined, sentences: [] }];
  const problems: Problem[] = [];
  let votes = 0;
  for (const { block, offset } of blocks) {
    const decoded = decodeBlock(block, layout, spelling);
    votes += decoded.votes;
    for (const problem of block.problems) problems.push(place(problem, path, offset));
    for (const item of decoded.items) {
      if ("documentId" in item) {
        const unused = parts.at(-1)!.sentences.length === 0 ? parts.pop() : undefined;
        parts.push({ id: item.documentId ?? unused?.id, sentences: [] });
        continue;
      }
      parts.at(-1)!.sentences.push(new ColumnSentence(item, layout, offset));
      for (const problem of item.problems) problems.push(place(problem, path, offset));
    }
  }
  const name = basename(path);
  const documents = parts
    .filter((part) => part.sentences.length > 0)
    .map(({ id, sentences }, index, all) => ({
      id: id ?? (all.length > 1 ? `${name}#${index + 1}` : name),
      sentences,
    }));
  return { documents, problems, votes };
}

function decodeBlock(block: Block, layout: Layout, spelling: Spelling): DecodedBlock {
  const known = decodedBlocks.get(block);
  if (known?.scheme === spelling.scheme) return known;
  const items = block.items.map((item) => ("documentId" in item ? item : decodeRows(item, layout, spelling)));
  const votes = items.reduce((sum, item) => sum + ("layered" in item ? orderVotes(item.layered) : 0), 0);
  const decoded = { scheme: spelling.scheme, items, votes };
  decodedBlocks.set(block, decoded);
  return decoded;
}

function place({ repairs, ...problem }: BlockProblem, path: string, offset: number): Problem {
  const range = shift(problem.range, offset);
  const fixes = repairs.map(({ title, newText }) => ({ title, path, edits: [{ range, newText }] }));
  return { ...problem, path, range, fixes };
}
