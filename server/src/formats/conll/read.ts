import type { TextRange } from "../../corpus/document";
import { sameEntity, type Entity } from "../../corpus/span";
import type { AnnotatedFile, ColumnOverrides, Problem, ReadOptions } from "../annotatedFile";
import { sentenceAt } from "../changes";
import type { PiecedText } from "../piecedText";
import { readBlocks, type BlockedText } from "./blocks";
import { assemble, problemsIn, reassemble, type Assembly } from "./documents";
import { detectLayout, type Layout } from "./layout";
import { planColumns, type Conventions } from "./plan";
import { labelRange } from "./rows";
import type { ColumnSentence } from "./sentence";
import { strayBlankLines } from "./strayBlankLines";
import { spellTag, splitLabel, tagsIn } from "./tagStyle";

export interface ColumnFile extends AnnotatedFile, BlockedText {
  readonly assembly: Assembly;
  readonly conventions: Conventions;
  readonly overrides: ColumnOverrides | undefined;
}

const [LONG_FILE, SHORT_STRETCH] = [50_000, 1000];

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
  const layout = standingLayout(text, previous, overrides) ?? detectLayout(text, overrides, options.side);
  const earlier = isColumnFile(previous) && sameLayout(previous.conventions.layout, layout) ? previous : undefined;
  const { blocks, evidence, swap } = readBlocks(text, layout, earlier);

  const scheme = overrides?.scheme ?? (layout.style.form === "type-only" ? "IO" : evidence.scheme);
  const spelling = { scheme, style: layout.style, blanks: layout.blanks };
  const assembly =
    (earlier && swap && reassemble(earlier.assembly, swap, layout, spelling)) ??
    assemble(path, blocks, layout, spelling, earlier?.documents);
  const { documents, votes } = assembly;
  const problems = [...unreadTags(path, layout), ...problemsIn(assembly, path, layout)];
  if (layout.arrangement === "rows") problems.push(...strayBlankLines(path, blocks));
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
    isVertical: layout.arrangement === "rows",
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
    overrides,
  };
}

function noEntityTags(path: string, { ignored }: Layout): Problem {
  const cause = ignored.map(({ reason }) => `, as ${reason}`).join("");
  const message = `No column holds entity tags such as B-LOC${cause}. If one does, name it under "columns" in nestling.json.`;
  return { path, range: { from: 0, to: 0 }, severity: "warning", code: "no-entity-tags", message, fixes: [] };
}

function unreadTags(path: string, { ignored }: Layout): Problem[] {
  return ignored
    .filter(({ kind }) => kind !== "chunks")
    .map(({ kind, reason }) => {
      const scoring = kind === "predictions" ? '"nestling evaluate --gold FILE" scores them. ' : "";
      const message = `Some tags are not read: ${reason}. ${scoring}To read them, name their column under "columns" in nestling.json.`;
      return { path, range: { from: 0, to: 0 }, severity: "warning", code: "unread-labels", message, fixes: [] };
    });
}

/** A keystroke below the head of a long file cannot change what its columns are, so they are not detected again. */
function standingLayout(
  text: PiecedText,
  previous: AnnotatedFile | undefined,
  overrides: ColumnOverrides | undefined,
): Layout | undefined {
  if (
    !isColumnFile(previous) ||
    text.length < LONG_FILE ||
    JSON.stringify(previous.overrides) !== JSON.stringify(overrides)
  )
    return undefined;
  const { prefix, suffix } = text.sharedWith(previous.text);
  const edited = Math.max(text.length, previous.text.length) - prefix - suffix;
  return prefix > SHORT_STRETCH && edited < SHORT_STRETCH ? previous.conventions.layout : undefined;
}

function sameLayout(a: Layout, b: Layout): boolean {
  const key = (layout: Layout): string => JSON.stringify({ ...layout, isConvincing: true, ignored: [] });
  return key(a) === key(b);
}

/** Among the tags of a cell, only the entity's own. */
function labelRanges(sentence: ColumnSentence | undefined, entity: Entity, layout: Layout): TextRange[] {
  const layer = sentence?.decoded.layered.find((other) => sameEntity(other, entity))?.layer;
  if (!sentence || layer === undefined) return [];
  const { labelColumns, notation, style } = layout;
  const { tokenLabels } = sentence.decoded.rows;
  return sentence.tokens.slice(entity.start, entity.end).flatMap((_, offset) => {
    const tokenIndex = entity.start + offset;
    const ofType = tokenLabels[tokenIndex]!.flatMap((label, column) =>
      (tagsIn(label, style) ?? []).flatMap((tag, position) => (tag?.type === entity.type ? { column, position } : [])),
    );
    const own = ofType.find(({ column, position }) => column + position === layer) ?? ofType[0];
    const cell = sentence.cellsAt(tokenIndex)[labelColumns[own?.column ?? 0]!];
    if (!cell) return [];
    const range = labelRange(cell, layout);
    if (notation.name !== "tags" || !own) return range;
    const parts = splitLabel(tokenLabels[tokenIndex]![own.column]!, style);
    const from = range.from + parts.slice(0, 2 * own.position).join("").length;
    return { from, to: from + parts[2 * own.position]!.length };
  });
}

function describe({ layout, spelling, order }: Conventions, isNested: boolean): string {
  const { labelColumns, notation, attribute, tokenPrefix, style } = layout;
  const example = spellTag("B", "LOC", style);
  const spelled = example === "B-LOC" ? "" : ` spelled ${example}`;
  const joining = layout.isRagged
    ? "one after another"
    : `joined by ${style.joiner === "|" ? "pipes" : `"${style.joiner}"`}`;
  const columns = labelColumns.map((column) => column + 1).join(", ");
  const where = `${attribute ? `${attribute}= of ` : ""}column${labelColumns.length > 1 ? "s" : ""} ${columns}`;
  const isTagged = notation.name === "tags" && labelColumns.length > 0;
  return [
    isTagged && `${spelling.scheme}${style.form === "type-only" ? " without prefixes" : spelled}`,
    layout.arrangement !== "rows" && "one sentence a line",
    `${layout.separator}-separated`,
    `tokens in column ${layout.tokenColumn + 1}${tokenPrefix ? ` after "${tokenPrefix}"` : ""}`,
    labelColumns.length > 0 ? `${notation.name} in ${where}` : "no entity tags",
    isTagged && labelColumns.length > 1 && order.replace("-", " "),
    isTagged && labelColumns.length === 1 && isNested && `${joining}, ${order.replace("-", " ")}`,
    ...layout.ignored.map(({ reason }) => reason),
  ]
    .filter(Boolean)
    .join(", ");
}
