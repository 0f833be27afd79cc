import type { TextRange } from "../../corpus/document";
import { sameEntity, type Entity } from "../../corpus/span";
import type { AnnotatedFile, Problem, ReadOptions } from "../annotatedFile";
import { sentenceAt } from "../changes";
import type { PiecedText } from "../piecedText";
import { readBlocks, type BlockedText } from "./blocks";
import { assemble, problemsIn, reassemble, type Assembly } from "./documents";
import { detectLayout, type Layout } from "./layout";
import { whyNoTags } from "./nearMisses";
import { planColumns, type Conventions } from "./plan";
import { labelRange } from "./rows";
import type { ColumnSentence } from "./sentence";

export interface ColumnFile extends AnnotatedFile, BlockedText {
  readonly assembly: Assembly;
  readonly conventions: Conventions;
}

export function isColumnFile(file: AnnotatedFile | undefined): file is ColumnFile {
  return file !== undefined && "conventions" in file;
}

/** No closure here may mention `previous`, `earlier` or `options`: each reading would keep all those before it alive. */
export function readColumns(
  path: string,
  text: PiecedText,
  options: ReadOptions,
  previous?: AnnotatedFile,
): ColumnFile {
  const overrides = options.columns?.(path);
  const layout = detectLayout(text, overrides);
  const earlier = isColumnFile(previous) && sameLayout(previous.conventions.layout, layout) ? previous : undefined;
  const { blocks, evidence, swap } = readBlocks(text, layout, earlier);

  const scheme = overrides?.scheme ?? (layout.style === "type-only" ? "IO" : evidence.scheme);
  const spelling = { scheme, style: layout.style, blanks: layout.blanks };
  const assembly =
    (earlier && swap && reassemble(earlier.assembly, swap, layout, spelling)) ??
    assemble(path, blocks, layout, spelling, earlier?.documents);
  const { documents, votes } = assembly;
  const problems = problemsIn(assembly, path);
  if (layout.labelColumns.length === 0 && documents.length > 0) problems.unshift(noEntityTags(path, text, layout));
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
      "comment lines": blocks.reduce((sum, { block }) => sum + block.comments, 0),
    }),
    text,
    blocks,
    evidence,
    assembly,
    conventions,
  };
}

function noEntityTags(path: string, text: PiecedText, layout: Layout): Problem {
  const cause = whyNoTags(text, layout) ?? 'If one does, name it under "columns" in nestling.json.';
  const message = `No column holds entity tags such as B-LOC. ${cause}`;
  return { path, range: { from: 0, to: 0 }, severity: "warning", code: "no-entity-tags", message, fixes: [] };
}

function sameLayout(a: Layout, b: Layout): boolean {
  const key = (layout: Layout): string => JSON.stringify({ ...layout, isConvincing: true, ignored: [] });
  return key(a) === key(b);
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
