import { basename } from "node:path";
import { sameItems } from "../../base/collections";
import { sentencesOf, type Document } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import type { Problem } from "../annotatedFile";
import type { DecodedBlock, PlacedBlock, Swap } from "./blocks";
import { orderVotes } from "./layers";
import type { Layout } from "./layout";
import type { Spelling } from "./notation";
import { respellings } from "./respellings";
import { changeTo, type BlockProblem } from "./rowProblems";
import { shift } from "./rows";
import { ColumnSentence, decodeRows } from "./sentence";

/** The blocks of a file, put together. */
export interface Assembly {
  readonly scheme: SchemeName;
  readonly documents: readonly Document[];
  /** The blocks that have problems, in order. */
  readonly faulty: readonly PlacedBlock[];
  /** Positive where outer entities take the earlier layers, negative where inner ones do, and 0 if flat. */
  readonly votes: number;
}

/** A document that is still as in `earlier` is the same object, so that what was worked out for it can be kept. */
export function assemble(
  path: string,
  blocks: readonly PlacedBlock[],
  layout: Layout,
  spelling: Spelling,
  earlier: readonly Document[] = [],
): Assembly {
  let current: { id: string | undefined; sentences: ColumnSentence[] } = { id: undefined, sentences: [] };
  const parts = [current];
  const faulty: PlacedBlock[] = [];
  let votes = 0;
  for (const placed of blocks) {
    const decoded = decodedOf(placed, layout, spelling);
    votes += decoded.votes;
    if (decoded.problems.length > 0) faulty.push(placed);
    for (const item of decoded.items) {
      if (item instanceof ColumnSentence) current.sentences.push(item);
      // A column of ids names the document again after each blank line.
      else if (layout.documentColumn !== undefined && item.documentId === current.id) continue;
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
  return { scheme: spelling.scheme, documents, faulty, votes };
}

/** The same without a pass over the file, for the usual edit: sentences for sentences, in one document. Else undefined. */
export function reassemble(earlier: Assembly, swap: Swap, layout: Layout, spelling: Spelling): Assembly | undefined {
  if (earlier.scheme !== spelling.scheme) return undefined;
  const decode = (placed: PlacedBlock): DecodedBlock => decodedOf(placed, layout, spelling);
  const [removed, added] = [swap.removed.map(decode), swap.added.map(decode)];
  const [leaving, entering] = [removed.flatMap(({ items }) => items), added.flatMap(({ items }) => items)];
  if (!areSentences(leaving) || !areSentences(entering)) return undefined;

  const index = earlier.documents.findIndex(({ sentences }) => sentences.includes(leaving[0]!));
  const { id, sentences } = earlier.documents[index]!;
  const start = sentences.indexOf(leaving[0]!);
  const edited = { id, sentences: sentences.slice(0, start).concat(entering, sentences.slice(start + leaving.length)) };
  const gone = new Set(swap.removed);
  const faulty = earlier.faulty
    .filter((placed) => !gone.has(placed))
    .concat(swap.added.filter((placed) => decode(placed).problems.length > 0))
    .sort((a, b) => a.offset - b.offset);
  const votesOf = (blocks: readonly DecodedBlock[]): number => blocks.reduce((sum, { votes }) => sum + votes, 0);
  const votes = earlier.votes - votesOf(removed) + votesOf(added);
  return { scheme: earlier.scheme, documents: earlier.documents.with(index, edited), faulty, votes };
}

export function problemsIn({ faulty, documents }: Assembly, path: string, { style }: Layout): Problem[] {
  let types: string[] | undefined;
  const meantBy = (tag: string): string[] => {
    types ??= [...new Set(sentencesOf(documents).flatMap(({ entities }) => entities.map(({ type }) => type)))];
    return respellings(tag, style, types);
  };
  return faulty.flatMap(({ decoded, offset }) =>
    decoded!.problems.map((problem) => place(problem, path, offset, meantBy)),
  );
}

function areSentences(items: DecodedBlock["items"]): items is ColumnSentence[] {
  return items.length > 0 && items.every((item) => item instanceof ColumnSentence);
}

function decodedOf(placed: PlacedBlock, layout: Layout, spelling: Spelling): DecodedBlock {
  if (placed.decoded?.scheme !== spelling.scheme) placed.decoded = decodeBlock(placed, layout, spelling);
  return placed.decoded;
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

function place(
  { repairs, malformedTag, ...problem }: BlockProblem,
  path: string,
  offset: number,
  meantBy: (tag: string) => string[],
): Problem {
  const range = shift(problem.range, offset);
  return {
    ...problem,
    path,
    range,
    get fixes() {
      const all = [...(malformedTag ? meantBy(malformedTag).map(changeTo) : []), ...repairs];
      return all.map(({ title, newText }) => ({ title, path, edits: [{ range, newText }] }));
    },
  };
}
