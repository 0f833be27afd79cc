import { commonest, shareOf } from "../../base/collections";
import { parseTag } from "../../corpus/schemes";
import type { ColumnOverrides } from "../annotatedFile";
import type { PiecedText } from "../piecedText";
import { bracketNotation, entityBracketNotation } from "./brackets";
import type { Separator } from "./cells";
import type { Notation, Spelling } from "./notation";
import { sampleOf, TOKEN_HEADING, type Sample } from "./sample";
import { isOutside, tagNotation, tagsIn } from "./tags";
import { webAnnoColumn, webAnnoNotation } from "./webanno";

/** What each column of a file holds. Columns count from 0. */
export interface Layout extends Omit<Spelling, "scheme"> {
  readonly separator: Separator;
  readonly width: number;
  readonly header: readonly string[] | undefined;
  readonly tokenColumn: number;
  /** In a table from a spreadsheet, what tells the sentences apart in place of blank lines. */
  readonly sentenceColumn: number | undefined;
  /** Such as WikiANN's `en:`, which is no part of the word. */
  readonly tokenPrefix: string;
  /** Empty if no column holds entities. */
  readonly labelColumns: readonly number[];
  readonly notation: Notation;
  /** The label is this attribute of its column, as in CoNLL-U's `SpaceAfter=No|name=B-PER`. */
  readonly attribute?: string;
  /** Columns that hold tags but not entities, each with the reason. */
  readonly ignored: readonly string[];
  /** The content alone shows this to be a column file, whatever its name. */
  readonly isConvincing: boolean;
}

type Labelling = Pick<Layout, "labelColumns" | "notation" | "style" | "attribute" | "ignored">;

const CHUNK_TYPE = /^(?:NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)$/;
const SENTENCE_HEADING = /^sent(?:ence)?[-_ ]?(?:id|idx|index|no|number|#)?$/i;
const USUAL_TYPE = /^(?:PER|PERSON|LOC|LOCATION|ORG|ORGANI[SZ]ATION|MISC|GPE)$/i;
const MISSPELLED_TAG = /^[BI][-_.]|[-_.][BI]$/;
const MOST_COLUMNS = 100;
const PLAIN = { notation: tagNotation, style: "prefixed", ignored: [] } as const;

export function detectLayout(text: PiecedText, overrides: ColumnOverrides = {}): Layout {
  const sample = sampleOf(text, overrides.separator);
  const { separator, header, rows } = sample;
  const declared = sample.preamble.map((line) => /^#\s*global\.columns\s*=(.*)/.exec(line)?.[1]).find(Boolean);
  const names = header ?? declared?.trim().split(/\s+/) ?? [];
  const tokenColumn = overrides.token === undefined ? findTokens(sample, names) : overrides.token - 1;
  const labelling = findLabels(sample, names, tokenColumn, overrides.tags);
  const { labelColumns, notation, style, attribute } = labelling;
  const width = Math.max(sample.width, tokenColumn + 1, ...labelColumns.map((column) => column + 1));

  const labelsOf = (column: number): string[] => rows.map((row) => labelIn(row[column] ?? "", attribute));
  const fits = (row: readonly string[]): boolean =>
    labelColumns.some((column) => row[column] && notation.accepts(labelIn(row[column], attribute), style));
  const prefix = /^[a-z]{2,3}(?:-[a-z]+)*:(?=.)/.exec(rows[0]?.[tokenColumn] ?? "")?.[0] ?? "";
  const sentenceColumn = names.findIndex((name) => SENTENCE_HEADING.test(name));
  return {
    ...labelling,
    separator,
    width,
    header,
    tokenColumn,
    sentenceColumn: sentenceColumn < 0 ? undefined : sentenceColumn,
    tokenPrefix: rows.length > 1 && shareOf(rows, (row) => !!row[tokenColumn]?.startsWith(prefix)) > 0.95 ? prefix : "",
    blanks: labelColumns.map(
      (column) =>
        commonest(labelsOf(column).filter((label) => isOutside(label) && (label || attribute))) ??
        (attribute ? "" : notation === bracketNotation ? "*" : "O"),
    ),
    isConvincing: convinces(labelsOf(labelColumns[0] ?? -1), shareOf(rows, fits), style),
  };
}

/** Ordinary tables have columns of blood groups (O, AB) and of aircraft (B-737), so a short file must be plain. */
function convinces(labels: readonly string[], fit: number, style: Layout["style"]): boolean {
  if (fit < (style === "prefixed" ? 0.6 : 0.95)) return false;
  if (labels.length >= 20 && shareOf(labels, (label) => label === "O") > 0.5) return true;
  return labels.some((label) => (style === "type-only" ? USUAL_TYPE.test(label) : /\p{L}{2}/u.test(label)));
}

/** Empty if the cell lacks the attribute. */
export function labelIn(cell: string, attribute: string | undefined): string {
  if (attribute === undefined) return cell;
  const pair = cell.split("|").find((part) => part.startsWith(`${attribute}=`));
  return pair?.slice(attribute.length + 1) ?? "";
}

function columnOf({ rows, width }: Sample, column: number): string[] {
  return rows.filter((row) => row[column] && (row.length === width || width > 8)).map((row) => row[column]!);
}

function isWebAnno(sample: Sample): boolean {
  return sample.preamble.some((line) => line.startsWith("#FORMAT=WebAnno TSV 3"));
}

function findTokens(sample: Sample, names: readonly string[]): number {
  const named = names.findIndex((name) => TOKEN_HEADING.test(name));
  if (named >= 0) return named;
  if (isWebAnno(sample)) return 2;
  const isNumber = (column: number): boolean =>
    shareOf(columnOf(sample, column), (cell) => /^\d+(?:[-.]\d+)?$/.test(cell)) > 0.9;
  if (sample.width >= 11 && isNumber(1) && isNumber(2)) return 3; // CoNLL-2012: document, part, index, word.
  const [first, second] = [columnOf(sample, 0), columnOf(sample, 1)];
  if (holdsTags(second)) return 0;
  if (sample.width >= 3 && (isNumber(0) || countsUp(first))) return 1;
  // The MIT Movie and Restaurant corpora put the tag first.
  return holdsTags(first) && first.some(parseTag) && second.length > 0 ? 1 : 0;
}

/** An index, even after a spreadsheet has respelled its numbers or somebody has typed over a few. */
function countsUp(cells: readonly string[]): boolean {
  const steps = cells.slice(1).map((cell, index) => Number(cell) - Number(cells[index]));
  return steps.filter((step) => step === 1).length > steps.length / 2;
}

function findLabels(sample: Sample, names: readonly string[], tokens: number, stated?: readonly number[]): Labelling {
  if (isWebAnno(sample)) {
    const column = stated ? stated[0]! - 1 : webAnnoColumn(sample.preamble);
    return { ...PLAIN, notation: webAnnoNotation, labelColumns: column === undefined ? [] : [column] };
  }
  // HIPE's other NE columns are other readings of the same mention, not layers.
  const hipe = ["NE-COARSE-LIT", "NE-NESTED"].map((name) => names.indexOf(name)).filter((column) => column >= 0);
  const given = stated?.map((column) => column - 1) ?? (hipe.length > 0 ? hipe : undefined);
  const all = Array.from({ length: Math.min(sample.width, MOST_COLUMNS) }, (_, column) => column);
  const mayPrecede = (column: number): boolean => names.length > 0 || holdsTags(columnOf(sample, column));
  const candidates = given ?? all.filter((column) => column > tokens || (column < tokens && mayPrecede(column)));
  const columns = new Map(candidates.map((column) => [column, columnOf(sample, column)]));

  const tagged = given ? { labelColumns: given, ignored: [] } : findLayers(sample, columns);
  const first = columns.get(tagged.labelColumns[0] ?? -1) ?? [];
  if (holdsTags(first)) {
    const isUntyped = shareOf(first.filter(parseTag), (tag) => tag.length === 1) > 0.5;
    return { ...PLAIN, ...tagged, style: isUntyped ? "prefix-only" : "prefixed" };
  }
  for (const [column, cells] of columns) {
    const labelling =
      asAttribute(cells) ?? asBrackets(cells, column, tokens) ?? asBareTypes(cells, given !== undefined);
    if (labelling) return { ...PLAIN, labelColumns: labelling.style && given ? given : [column], ...labelling };
  }
  return { ...PLAIN, ...tagged };
}

/** Most cells are tags or O, and not only placeholders. A slip or two in a tiny file is allowed for. */
function holdsTags(cells: readonly string[]): boolean {
  const marked = cells.filter((cell) => !isOutside(cell));
  if (marked.length === 0) return cells.includes("O");
  const tags = marked.filter((cell) => tagNotation.accepts(cell, "prefixed"));
  if (tags.some((tag) => tag.length > 1)) return tags.length >= marked.length / 2;
  return tags.length > 0.9 * marked.length && cells.includes("O");
}

function findLayers(sample: Sample, columns: Map<number, string[]>): Pick<Layout, "labelColumns" | "ignored"> {
  const ignored: string[] = [];
  const layers: number[] = [];
  const hasEntities = (column: number): boolean => columns.get(column)!.some((cell) => !isOutside(cell));
  for (const [column, cells] of columns) {
    if (!holdsTags(cells)) continue;
    const types = cells.map((cell) => tagsIn(cell, "prefixed")?.[0]?.type).filter((type) => type !== undefined);
    if (shareOf(types, (type) => CHUNK_TYPE.test(type)) > 0.5) ignored.push(`column ${column + 1} holds chunks`);
    else if (layers.length > 0 && repeats(sample, layers[0]!, column)) {
      ignored.push(`column ${column + 1} labels the same spans as column ${layers[0]! + 1}`);
    } else if (layers.length === 0 || layers.at(-1) === column - 1) layers.push(column);
  }
  // A chunk column can be all O in a short file, but a first layer is never emptier than the second.
  return { labelColumns: layers.slice(Math.max(0, layers.findIndex(hasEntities))), ignored };
}

/** Predictions beside gold labels, or fine types beside coarse ones. */
function repeats({ rows }: Sample, first: number, second: number): boolean {
  const prefixes = rows
    .map((row) => [row[first] ?? "O", row[second] ?? "O"].map((cell) => (isOutside(cell) ? "O" : cell[0])))
    .filter(([a, b]) => a !== "O" || b !== "O");
  return prefixes.length >= 20 && shareOf(prefixes, ([a, b]) => a === b) > 0.7;
}

function asAttribute(cells: readonly string[]): Partial<Labelling> | undefined {
  const pairs = cells.flatMap((cell) => (cell.includes("=") ? cell.split("|").map((pair) => pair.split("=")) : []));
  const isLabel = ([key = "", value = ""]: string[]): boolean =>
    /^(?:name|ner?|entity|named_?entity|ner_?tag)$/i.test(key) && (value === "O" || parseTag(value) !== undefined);
  const attribute = commonest(pairs.filter(isLabel).map(([key]) => key!));
  if (attribute) return { attribute };
  const hasBrackets = pairs.some(([key, value]) => key === "Entity" && value?.startsWith("("));
  return hasBrackets ? { attribute: "Entity", notation: entityBracketNotation } : undefined;
}

/** CoNLL-2012 keeps entities in column 11. Its other brackets are syntax and semantic roles. */
function asBrackets(cells: readonly string[], column: number, tokens: number): Partial<Labelling> | undefined {
  if (tokens === 3 && column !== 10) return undefined;
  const isBracket = (cell: string): boolean => /[*(]/.test(cell) && bracketNotation.accepts(cell, "prefixed");
  const isOther = cells.some((cell) => /^\((?:TOP|S|NP|VP|V|ARG[\w-]+)[(*]/.test(cell));
  return shareOf(cells, isBracket) > 0.8 && !isOther ? { notation: bracketNotation } : undefined;
}

/** Types without prefixes differ from parts of speech in that most tokens are O. */
function asBareTypes(cells: readonly string[], isStated: boolean): Partial<Labelling> | undefined {
  const types = cells.filter((cell) => cell !== "O");
  const plausible = shareOf(types, (type) => /^\p{L}[\w|/.-]+$/u.test(type) && !MISSPELLED_TAG.test(type)) > 0.9;
  const likely = types.length <= cells.length / 2 || shareOf(types, (type) => USUAL_TYPE.test(type)) > 0.5;
  return plausible && (likely || isStated) ? { style: "type-only" } : undefined;
}
