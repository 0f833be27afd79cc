import { basename } from "node:path";
import { sameItems } from "../../base/collections";
import type { Document } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import type { Problem } from "../annotatedFile";
import type { BlockProblem, DocumentStart } from "./block";
import type { PlacedBlock } from "./blocks";
import { orderVotes } from "./layers";
import type { Layout } from "./layout";
import type { Spelling } from "./notation";
import { shift } from "./rows";
import { ColumnSentence, decodeRows } from "./sentence";

/** A block as read under one scheme. */
export interface DecodedBlock {
  readonly scheme: SchemeName;
  readonly items: readonly (ColumnSentence | DocumentStart)[];
  readonly problems: readonly BlockProblem[];
  readonly votes: number;
}

/**
 * `votes` is positive where outer entities take the earlier layers, negative where inner ones do, and 0 if flat.
 * A document that is still as in `earlier` is the same object, so that what was worked out for it can be kept.
 */
export function assembleDocuments(
  path: string,
  blocks: readonly PlacedBlock[],
  layout: Layout,
  spelling: Spelling,
  earlier: readonly Document[] = [],
): { documents: Document[]; problems: Problem[]; votes: number } {
  let current: { id: string | undefined; sentences: ColumnSentence[] } = { id: undefined, sentences: [] };
  const parts = [current];
  const problems: Problem[] = [];
  let votes = 0;
  for (const placed of blocks) {
    if (placed.decoded?.scheme !== spelling.scheme) placed.decoded = decodeBlock(placed, layout, spelling);
    const { decoded, offset } = placed;
    votes += decoded.votes;
    for (const problem of decoded.problems) problems.push(place(problem, path, offset));
    for (const item of decoded.items) {
      if (item instanceof ColumnSentence) current.sentences.push(item);
      else if (current.sentences.length === 0) current.id = item.documentId ?? current.id;
      else parts.push((current = { id: item.documentId, sentences: [] }));
    }
  }
  if (current.sentences.length === 0) parts.pop();
  const name = basename(path);
  const documents = parts.map(({ id: stated, sentences }, index) => {
    const id = stated ?? (parts.length > 1 ? `${name}#${index + 1}` : name);
    const known = earlier[index];
    return known?.id === id && sameItems(known.sentences, sentences) ? known : { id, sentences };
  });
  return { documents, problems, votes };
}

function decodeBlock(placed: PlacedBlock, layout: Layout, spelling: Spelling): DecodedBlock {
  let problems = placed.block.problems;
  let votes = 0;
  const items = placed.block.items.map((item) => {
    if ("documentId" in item) return item;
    const decoded = decodeRows(item, layout, spelling);
    if (decoded.problems.length > 0) problems = problems.concat(decoded.problems);
    votes += orderVotes(decoded.layered);
    return new ColumnSentence(decoded, layout, placed);
  });
  return { scheme: spelling.scheme, items, problems, votes };
}

function place({ repairs, ...problem }: BlockProblem, path: string, offset: number): Problem {
  const range = shift(problem.range, offset);
  const fixes = repairs.map(({ title, newText }) => ({ title, path, edits: [{ range, newText }] }));
  return { ...problem, path, range, fixes };
}
