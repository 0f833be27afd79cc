import { commonest, groupBy, shareOf } from "../../base/collections";
import { entityKey, overlaps, sameSpan, type Entity } from "../../corpus/span";
import { bracketNotation, entityBracketNotation } from "./brackets";
import { separatorSigns } from "./cells";
import type { Notation } from "./notation";
import { columnOf, type Sample } from "./sample";
import { morphemeNotation, morphemesOf, tagNotation } from "./tags";
import { isO, isOutside, styleOf, tagsIn, USUAL_STYLE, withJoiner, type TagStyle } from "./tagStyle";

/** Where a file keeps its entities, and how it writes them. Columns count from 0. */
export interface Labelling {
  /** Empty if no column holds entities. */
  readonly labelColumns: readonly number[];
  readonly notation: Notation;
  readonly style: TagStyle;
  /** The label is this attribute of its column, as in CoNLL-U's `SpaceAfter=No|name=B-PER`. */
  readonly attribute?: string;
  readonly ignored: readonly IgnoredTags[];
}

/** Tags that are not read as entities. */
export interface IgnoredTags {
  readonly column: number;
  readonly kind: "chunks" | "predictions" | "other labels";
  readonly reason: string;
}

export const USUAL_TYPE = /^(?:PER|PERSON|LOC|LOCATION|ORG|ORGANI[SZ]ATION|MISC|GPE)$/i;
const CHUNK_TYPE = /^(?:NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)$/i;
const [MOST_COLUMNS, MOST_TRIED] = [100, 200];
const PLAIN = { notation: tagNotation, style: USUAL_STYLE, ignored: [] } as const;

/** @param names Those of the columns, if the file has any. */
export function findLabels(
  sample: Sample,
  names: readonly string[],
  tokens: number,
  stated?: readonly number[],
): Labelling {
  // HIPE's other NE columns are other readings of the same mention, not layers.
  const hipe = ["NE-COARSE-LIT", "NE-NESTED"].map((name) => names.indexOf(name)).filter((column) => column >= 0);
  const given = stated ?? (hipe.length > 0 ? hipe : undefined);
  const all = Array.from({ length: Math.min(sample.width, MOST_COLUMNS) }, (_, column) => column);
  const mayPrecede = (column: number): boolean => names.length > 0 || holdsTags(columnOf(sample, column));
  const candidates = given ?? all.filter((column) => column > tokens || (column < tokens && mayPrecede(column)));
  const columns = new Map(candidates.map((column) => [column, columnOf(sample, column)]));

  const tagged = given ? { labelColumns: given, ignored: [] } : findLayers(sample, names, columns);
  const first = columns.get(tagged.labelColumns[0] ?? -1) ?? [];
  if (holdsTags(first)) return { ...tagged, ...asTags(sample, tagged.labelColumns) };
  for (const [column, cells] of columns) {
    const found = asAttribute(cells, column) ?? asBrackets(cells, column, tokens) ?? asBareTypes(cells, !!given);
    if (found)
      return { ...PLAIN, labelColumns: found.style?.form === "type-only" && given ? given : [column], ...found };
  }
  return { ...PLAIN, ...tagged };
}

/** Most cells are tags or O, and not only placeholders. A slip or two in a tiny file is allowed for. */
export function holdsTags(cells: readonly string[]): boolean {
  const marked = cells.filter((cell) => !isOutside(cell)).slice(0, MOST_TRIED);
  if (marked.length === 0) return cells.includes("O");
  const style = styleOf(marked);
  const tags = marked.filter((cell) => tagsIn(cell, style));
  if (style.form === "prefix-only") return tags.length > 0.9 * marked.length && cells.includes("O");
  // Words and morphological features can look like "e-mail" or "s:pl", but then no O stands between them.
  const isUsual = style.form === "prefix" && style.sign === "-" && !style.isLowerCase;
  const begins = (tag: string): boolean => tagsIn(tag, style)![0]?.prefix === "B";
  return (
    tags.length >= marked.length / 2 &&
    tags.some((tag) => tag.length > 1) &&
    (isUsual || cells.some(isO) || tags.some(begins))
  );
}

export function holdsChunks(cells: readonly string[]): boolean {
  const style = styleOf(cells);
  const types = cells.flatMap((cell) => tagsIn(cell, style)?.[0]?.type ?? []);
  return shareOf(types, (type) => CHUNK_TYPE.test(type)) > 0.5;
}

/** Whether rows go on past the last column with further tags. */
export function isRagged(
  { rows, width }: Sample,
  { labelColumns, style }: Pick<Labelling, "labelColumns" | "style">,
): boolean {
  const goesOn = (row: readonly string[]): boolean =>
    row.length > width && row.slice(width - 1).every((cell) => tagsIn(cell, style)?.length);
  return labelColumns.at(-1) === width - 1 && rows.some(goesOn);
}

function asTags(sample: Sample, labelColumns: readonly number[]): Pick<Labelling, "notation" | "style"> {
  const labels = labelColumns.flatMap((column) => columnOf(sample, column));
  const style = styleOf(labels);
  if (isRagged(sample, { labelColumns, style })) {
    return { notation: tagNotation, style: { ...style, joiner: separatorSigns[sample.dialect.separator] } };
  }
  const isOneColumn = labelColumns.length === 1;
  return { notation: isOneColumn && areMorphemes(labels, style) ? morphemeNotation : tagNotation, style };
}

/** Whether the tags of a cell make more sense one after another than as layers. */
function areMorphemes(labels: readonly string[], style: TagStyle): boolean {
  if (style.joiner === "|") return false;
  const spellings = (["IOB2", "BIOES"] as const).map((scheme) => ({ scheme, style, blanks: ["O"] }));
  const faultsIn = (some: readonly string[]): number =>
    Math.min(...spellings.map((spelling) => tagNotation.decode([some], spelling).faults.length));
  const [inTurn, asLayers] = [faultsIn(morphemesOf(labels, spellings[0]!).map(({ label }) => label)), faultsIn(labels)];
  return inTurn < asLayers || (inTurn === asLayers && labels.some((label) => label.startsWith("O^")));
}

function findLayers(
  sample: Sample,
  names: readonly string[],
  columns: Map<number, string[]>,
): Pick<Labelling, "labelColumns" | "ignored"> {
  const ignored: IgnoredTags[] = [];
  const layers: number[] = [];
  const hasEntities = (column: number): boolean => columns.get(column)!.some((cell) => !isOutside(cell));
  const isPredicted = (column: number): boolean => /pred|guess|system/i.test(names[column] ?? "");
  const awaitsTags = (column: number): boolean =>
    /^(?:inner|nested)/i.test(names[column] ?? "") && !hasEntities(column);
  const tagged = [...columns.keys()].filter((column) => holdsTags(columns.get(column)!) || awaitsTags(column));
  for (const column of tagged.sort((a, b) => Number(isPredicted(a)) - Number(isPredicted(b)))) {
    const ignore = (kind: IgnoredTags["kind"], reason: string): void =>
      void ignored.push({ column, kind, reason: `column ${column + 1} ${reason}` });
    const first = layers.find(hasEntities);
    const relation = first === undefined || !hasEntities(column) ? undefined : relationBetween(sample, first, column);
    if (holdsChunks(columns.get(column)!)) ignore("chunks", "holds chunks");
    else if (layers.length > 0 && (isPredicted(column) || relation === "predictions"))
      ignore("predictions", "holds predictions");
    else if (relation === "same spans") ignore("other labels", `labels the same spans as column ${first! + 1}`);
    else if (layers.length === 0 || layers.at(-1) === column - 1) layers.push(column);
    else if (first === undefined) layers.splice(0, layers.length, column);
    else if (hasEntities(column)) ignore("other labels", `holds tags apart from those of column ${first + 1}`);
  }
  // A chunk column can be all O in a short file, but a first layer is never emptier than the second.
  return { labelColumns: layers.slice(Math.max(0, layers.findIndex(hasEntities))), ignored };
}

/** A layer's entities lie in or around those of the first. Predictions repeat them, or stand where there is none. */
function relationBetween({ rows }: Sample, first: number, second: number): "predictions" | "same spans" | undefined {
  const entitiesOf = (column: number): Entity[] => {
    const labels = rows.map((row) => row[column] ?? "");
    return tagNotation.decode([labels], { scheme: "IOB2", style: styleOf(labels), blanks: ["O"] }).entities;
  };
  const [ours, theirs] = [entitiesOf(first), entitiesOf(second)];
  const keys = new Set(ours.map(entityKey));
  const isRepeated = (entity: Entity): boolean => keys.has(entityKey(entity));
  const isUnlikeLayer = (entity: Entity): boolean => isRepeated(entity) || !ours.some((one) => overlaps(one, entity));
  if (theirs.some(isRepeated) && shareOf(theirs, isUnlikeLayer) > 0.3) return "predictions";
  const shared = theirs.filter((entity) => ours.some((one) => sameSpan(one, entity))).length;
  return shared >= 10 && shared > 0.7 * Math.max(ours.length, theirs.length) ? "same spans" : undefined;
}

function asAttribute(cells: readonly string[], column: number): Partial<Labelling> | undefined {
  const mayHoldLabel = (cell: string): boolean =>
    /=(?:[O0]\b|[BIMELSU](?:[-_.:|]|$)|\()|[-_.:][BIMELSU](?:\||$)/i.test(cell);
  const pairs = cells.some(mayHoldLabel)
    ? cells.flatMap((cell) => (cell.includes("=") ? cell.split("|").map((pair) => pair.split("=")) : []))
    : [];
  const byKey = [...groupBy(pairs, ([key]) => key!)].map(([key, all]) => ({
    key,
    values: all.map(([, value = ""]) => value),
  }));
  const [found, ...others] = byKey
    .filter(({ values }) => holdsTags(values) && !holdsChunks(values))
    .sort((a, b) => b.values.length - a.values.length);
  if (found) {
    const ignored = others.map(({ key }) => ({
      column,
      kind: "other labels" as const,
      reason: `${key}= holds other tags`,
    }));
    return { attribute: found.key, style: styleOf(found.values), ignored };
  }
  const hasBrackets = pairs.some(([key, value]) => key === "Entity" && value?.startsWith("("));
  return hasBrackets ? { attribute: "Entity", notation: entityBracketNotation } : undefined;
}

/** CoNLL-2012 keeps entities in column 11. Its other brackets are syntax and semantic roles. */
function asBrackets(cells: readonly string[], column: number, tokens: number): Partial<Labelling> | undefined {
  if (tokens === 3 && column !== 10) return undefined;
  const isBracket = (cell: string): boolean => /[*(]/.test(cell) && bracketNotation.accepts(cell, USUAL_STYLE);
  const isOther = cells.some((cell) => /^\((?:TOP|S|NP|VP|V|ARG[\w-]+)[(*]/.test(cell));
  return shareOf(cells, isBracket) > 0.8 && !isOther ? { notation: bracketNotation } : undefined;
}

/** Types without prefixes differ from parts of speech in that most tokens are O. */
function asBareTypes(cells: readonly string[], isStated: boolean): Partial<Labelling> | undefined {
  const blank = commonest(cells.filter(isO));
  const types = cells.filter((cell) => cell !== blank);
  const plausible = !holdsTags(cells) && shareOf(types, (type) => /^\p{L}[\p{L}\p{M}\w|/.+ -]+$/u.test(type)) > 0.9;
  const likely = types.length <= cells.length / 2 || shareOf(types, (type) => USUAL_TYPE.test(type)) > 0.5;
  return plausible && (likely || isStated)
    ? { style: withJoiner({ ...USUAL_STYLE, form: "type-only" }, types) }
    : undefined;
}
