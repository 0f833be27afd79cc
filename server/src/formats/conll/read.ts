import { basename } from "node:path";
import type { Document, TextRange } from "../../corpus/document";
import { SchemeEvidence, type SchemeName } from "../../corpus/schemes";
import { sameEntity, type Entity } from "../../corpus/span";
import type { AnnotatedFile, Problem, ReadOptions } from "../annotatedFile";
import { sentenceAt } from "../changes";
import { parseBlock, type Block, type BlockProblem, type DocumentStart } from "./block";
import { orderVotes } from "./layers";
import { detectLayout, type Layout } from "./layout";
import type { Spelling } from "./notation";
import { planColumns, type Conventions } from "./plan";
import { labelRange, shift } from "./rows";
import { ColumnSentence, decodeRows, type DecodedRows } from "./sentence";

export interface ColumnFile extends AnnotatedFile {
  readonly text: string;
  readonly conventions: Conventions;
  /** By their text, for the next reading of this file. */
  readonly blocks: ReadonlyMap<string, ReadBlock>;
}

interface ReadBlock extends Block {
  decoded?: { readonly scheme: SchemeName; readonly items: (DecodedRows | DocumentStart)[]; readonly votes: number };
}

export function isColumnFile(file: AnnotatedFile | undefined): file is ColumnFile {
  return file !== undefined && "conventions" in file;
}

export function readColumns(path: string, text: string, options: ReadOptions, previous?: AnnotatedFile): ColumnFile {
  const overrides = options.columns?.(path);
  const layout = detectLayout(text, overrides);
  const reusable = isColumnFile(previous) && sameLayout(previous.conventions.layout, layout) ? previous : undefined;
  const blocks = new Map<string, ReadBlock>();
  const evidence = new SchemeEvidence();
  const placed = blockRanges(text).map(({ from, to }) => {
    const source = text.slice(from, to);
    // A new block gets its own copy: a slice would keep this version of the whole file in memory.
    const block: ReadBlock =
      reusable?.blocks.get(source) ?? parseBlock(reusable ? structuredClone(source) : source, layout);
    blocks.set(source, block);
    evidence.include(block.evidence);
    return { block, offset: from };
  });

  const scheme = overrides?.scheme ?? (layout.style === "type-only" ? "IO" : evidence.scheme);
  const spelling = { scheme, style: layout.style, blanks: layout.blanks };
  const { documents, problems, votes } = assemble(path, placed, layout, spelling);
  if (layout.labelColumns.length === 0 && documents.length > 0) problems.unshift(noEntityTags(path, layout));
  const order = overrides?.order ?? (votes < 0 ? "inner-first" : "outer-first");
  const conventions = { layout, spelling, order, nesting: options.nesting };
  return {
    format: "conll",
    textPath: path,
    annotationPath: path,
    documents,
    problems,
    assumed: describe(conventions, votes !== 0),
    declaredTypes: new Map(),
    annotationRanges: (at, entity) => labelRanges(sentenceAt(documents, at) as ColumnSentence, entity, layout),
    plan: (changes) => planColumns(documents, changes, conventions),
    extras: () => ({
      "columns other than tokens and entity tags":
        layout.width - 1 - (layout.attribute ? 0 : layout.labelColumns.length),
      "comment lines": placed.reduce((sum, { block }) => sum + block.comments, 0),
    }),
    text,
    conventions,
    blocks,
  };
}

function noEntityTags(path: string, { ignored }: Layout): Problem {
  const aside = ignored.length > 0 ? ` (${ignored.join(", ")})` : "";
  const message = `No column holds entity tags such as B-LOC${aside}. If one does, name it under "columns" in nestling.json.`;
  return { path, range: { from: 0, to: 0 }, severity: "warning", code: "no-entity-tags", message, fixes: [] };
}

function sameLayout(a: Layout, b: Layout): boolean {
  const key = (layout: Layout): string => JSON.stringify({ ...layout, fit: 0, hasEntities: true, ignored: [] });
  return key(a) === key(b);
}

/** Each block runs up to a blank line, and includes its own last line end. */
function blockRanges(text: string): TextRange[] {
  const blankLine = /(\r\n|\n|\r(?!\n))(?:[^\S\r\n]|\u200B)*[\r\n]\s*(?<=[\r\n])/g;
  const ranges: TextRange[] = [];
  let from = 0;
  for (let match = blankLine.exec(text); match; match = blankLine.exec(text)) {
    ranges.push({ from, to: match.index + match[1]!.length });
    from = blankLine.lastIndex;
  }
  return from < text.length ? [...ranges, { from, to: text.length }] : ranges;
}

function assemble(
  path: string,
  placed: readonly { block: ReadBlock; offset: number }[],
  layout: Layout,
  spelling: Spelling,
): { documents: Document[]; problems: Problem[]; votes: number } {
  const parts: { id: string | undefined; sentences: ColumnSentence[] }[] = [{ id: undefined, sentences: [] }];
  const problems: Problem[] = [];
  let votes = 0;
  for (const { block, offset } of placed) {
    if (block.decoded?.scheme !== spelling.scheme) block.decoded = decodeBlock(block, layout, spelling);
    votes += block.decoded.votes;
    for (const problem of block.problems) problems.push(place(problem, path, offset));
    for (const item of block.decoded.items) {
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

function decodeBlock(block: Block, layout: Layout, spelling: Spelling): NonNullable<ReadBlock["decoded"]> {
  const items = block.items.map((item) => ("documentId" in item ? item : decodeRows(item, layout, spelling)));
  const votes = items.reduce((sum, item) => sum + ("layered" in item ? orderVotes(item.layered) : 0), 0);
  return { scheme: spelling.scheme, items, votes };
}

function place({ repairs, ...problem }: BlockProblem, path: string, offset: number): Problem {
  const range = shift(problem.range, offset);
  const fixes = repairs.map(({ title, newText }) => ({ title, path, edits: [{ range, newText }] }));
  return { ...problem, path, range, fixes };
}

/** Among tags joined by pipes, only the entity's own. */
function labelRanges(sentence: ColumnSentence | undefined, entity: Entity, layout: Layout): TextRange[] {
  const layer = sentence?.decoded.layered.find((other) => sameEntity(other, entity))?.layer;
  if (!sentence || layer === undefined) return [];
  const column = Math.min(layer, layout.labelColumns.length - 1);
  return sentence.tokens.slice(entity.start, entity.end).flatMap((_, offset) => {
    const cell = sentence.cellsAt(entity.start + offset)[layout.labelColumns[column]!];
    if (!cell) return [];
    const range = labelRange(cell, layout);
    const parts = sentence.decoded.rows.labels[column]![entity.start + offset]!.split("|");
    const own = parts[layer - column];
    if (layout.notation.name !== "tags" || !own?.endsWith(entity.type)) return range;
    const from = parts.slice(0, layer - column).reduce((sum, part) => sum + part.length + 1, range.from);
    return { from, to: from + own.length };
  });
}

function describe({ layout, spelling, order }: Conventions, isNested: boolean): string {
  const { labelColumns, notation, attribute, tokenPrefix } = layout;
  const columns = labelColumns.map((column) => column + 1).join(", ");
  const where = `${attribute ? `${attribute}= of ` : ""}column${labelColumns.length > 1 ? "s" : ""} ${columns}`;
  const isTagged = notation.name === "tags" && labelColumns.length > 0;
  return [
    isTagged && `${spelling.scheme}${spelling.style === "type-only" ? " without prefixes" : ""}`,
    `${layout.separator}-separated`,
    `tokens in column ${layout.tokenColumn + 1}${tokenPrefix ? ` after "${tokenPrefix}"` : ""}`,
    labelColumns.length > 0 ? `${notation.name} in ${where}` : "no entity tags",
    isTagged && labelColumns.length > 1 && order.replace("-", " "),
    isTagged && labelColumns.length === 1 && isNested && `joined by pipes, ${order.replace("-", " ")}`,
    ...layout.ignored,
  ]
    .filter(Boolean)
    .join(", ");
}
