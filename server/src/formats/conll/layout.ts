import { commonest, shareOf } from "../../base/collections";
import type { ColumnOverrides, ReadOptions } from "../annotatedFile";
import type { PiecedText } from "../piecedText";
import { bracketNotation } from "./brackets";
import type { Dialect } from "./dialect";
import { findLabels, holdsTags, isRagged, USUAL_TYPE, type Labelling } from "./labelColumns";
import type { Spelling } from "./notation";
import { columnOf, sampleOf, TEXT_HEADING, TOKEN_HEADING, type Sample } from "./sample";
import { isO, isOutside } from "./tagStyle";

/** What each column of a file holds. Columns count from 0. */
export interface Layout extends Dialect, Labelling, Pick<Spelling, "blanks"> {
  readonly width: number;
  /** A token's further tags follow as further cells. */
  readonly isRagged: boolean;
  readonly header: readonly string[] | undefined;
  /** The lines above the header. */
  readonly titles: readonly string[];
  readonly tokenColumn: number;
  /** In a table from a spreadsheet, what tells the sentences apart in place of blank lines. */
  readonly sentenceColumn: number | undefined;
  readonly documentColumn: number | undefined;
  /** Such as WikiANN's `en:`, which is no part of the word. */
  readonly tokenPrefix: string;
  /** The content alone shows this to be a column file, whatever its name. */
  readonly isConvincing: boolean;
}

const SENTENCE_HEADING = /^sent(?:ence)?[-_ ]?(?:id|idx|index|no\.?|num|number|#)?$/i;
const DOCUMENT_HEADING = /^doc(?:ument)?[-_ ]?(?:id|idx|index|no\.?|num|number|name|#)?$/i;

export function detectLayout(text: PiecedText, overrides: ColumnOverrides = {}, side?: ReadOptions["side"]): Layout {
  const sample = sampleOf(text, overrides.separator);
  const { dialect, header, rows } = sample;
  const declared = sample.preamble.map((line) => /^#\s*global\.columns\s*=(.*)/.exec(line)?.[1]).find(Boolean);
  const names = header ?? declared?.trim().split(/\s+/) ?? [];
  const tokenColumn = overrides.token === undefined ? findTokens(sample, names) : overrides.token - 1;
  const stated = overrides.tags?.map((column) => column - 1);
  const labelling = onSide(findLabels(sample, names, tokenColumn, stated), side);
  const { labelColumns, notation, style, attribute } = labelling;

  const labelsOf = (column: number): string[] => rows.map((row) => labelIn(row[column] ?? "", attribute));
  const blanks = labelColumns.map((column) => blankAmong(labelsOf(column), labelling, dialect));
  const fits = (row: readonly string[]): boolean =>
    labelColumns.some((column) => {
      const cell = row[column + (dialect.separator === "tab" ? 0 : Math.max(0, row.length - sample.width))];
      return [cell, row[column]].some((one) =>
        one ? notation.accepts(labelIn(one, attribute), style) : blanks[0] === "" && !attribute,
      );
    });
  const prefix = /^[a-z]{2,3}(?:-[a-z]+)*:(?=.)/.exec(rows[0]?.[tokenColumn] ?? "")?.[0] ?? "";
  const named = (heading: RegExp): number | undefined => {
    const column = names.findIndex((name, index) => heading.test(name) && index !== tokenColumn);
    return column < 0 ? undefined : column;
  };
  return {
    ...dialect,
    ...labelling,
    width: Math.max(sample.width, tokenColumn + 1, ...labelColumns.map((column) => column + 1)),
    isRagged: isRagged(sample, labelling),
    header,
    titles: header ? sample.preamble.filter((line) => !line.startsWith("#")) : [],
    tokenColumn,
    sentenceColumn:
      dialect.arrangement === "rows"
        ? (named(SENTENCE_HEADING) ?? unnamedSentenceColumn(sample, tokenColumn))
        : undefined,
    documentColumn: named(DOCUMENT_HEADING),
    tokenPrefix: rows.length > 1 && shareOf(rows, (row) => !!row[tokenColumn]?.startsWith(prefix)) > 0.95 ? prefix : "",
    blanks,
    isConvincing:
      convinces(labelsOf(labelColumns[0] ?? -1), shareOf(rows, fits), labelling) &&
      !(rows.length > 2 && hasEntities(columnOf(sample, tokenColumn))) &&
      // A list of the tags with their numbers.
      !rows.every((row) => /^\d+$/.test(row[tokenColumn] ?? "")),
  };
}

/** `evaluate` reads a file of gold tags and predictions once for each. */
function onSide(labelling: Labelling, side: ReadOptions["side"]): Labelling {
  const predictions = labelling.ignored.findLast(({ kind }) => kind === "predictions");
  if (!side || !predictions) return labelling;
  const ignored = labelling.ignored.filter((other) => other !== predictions);
  return { ...labelling, ignored, ...(side === "predicted" && { labelColumns: [predictions.column] }) };
}

/** What a label column has outside entities. People who fill in a spreadsheet leave those cells empty. */
function blankAmong(labels: readonly string[], { attribute, notation }: Labelling, { separator }: Dialect): string {
  const spelled = commonest(labels.filter((label) => isOutside(label) && (label || attribute)));
  const isLeftEmpty = separator !== "space" && shareOf(labels, (label) => label === "") > 0.3;
  return spelled ?? (attribute || isLeftEmpty ? "" : notation === bracketNotation ? "*" : "O");
}

/** Ordinary tables have columns of blood groups (O, AB) and of aircraft (B-737), so a short file must be plain. */
function convinces(labels: readonly string[], fit: number, { style: { form } }: Labelling): boolean {
  const hasPrefixesAndTypes = form === "prefix" || form === "suffix";
  if (fit < (hasPrefixesAndTypes ? 0.6 : 0.95)) return false;
  if (labels.length >= 20 && shareOf(labels, (label) => label === "O") > 0.5) return true;
  if (form !== "type-only") return labels.some((label) => /\p{L}{2}/u.test(label));
  return labels.some((label) => USUAL_TYPE.test(label)) && labels.some((label) => isO(label) || label === "");
}

/** Empty if the cell lacks the attribute. */
export function labelIn(cell: string, attribute: string | undefined): string {
  if (attribute === undefined) return cell;
  const pair = cell.split("|").find((part) => part.startsWith(`${attribute}=`));
  return pair?.slice(attribute.length + 1) ?? "";
}

function findTokens(sample: Sample, names: readonly string[]): number {
  for (const heading of [TOKEN_HEADING, /^text$/i, TEXT_HEADING]) {
    const named = names.findIndex((name) => heading.test(name));
    if (named >= 0) return named;
  }
  const isNumber = (column: number): boolean =>
    shareOf(columnOf(sample, column), (cell) => /^\d+(?:[-.]\d+)?$/.test(cell)) > 0.9;
  if (sample.width >= 11 && isNumber(1) && isNumber(2)) return 3; // CoNLL-2012: document, part, index, word.
  const isIndex = (column: number): boolean =>
    isNumber(column) || countsUp(columnOf(sample, column)) || namesGroups(sample, column);
  // The MIT Movie and Restaurant corpora put the tag first.
  const columns = Array.from({ length: Math.min(sample.width, 10) }, (_, column) => columnOf(sample, column));
  const afterTags = hasEntities(columns[0]!) ? columns.findIndex((cells) => !holdsTags(cells) && cells.length > 0) : -1;
  if (afterTags > 0) return afterTags;
  let column = 0;
  while (column < sample.width - 2 && isIndex(column) && !holdsTags(columnOf(sample, column + 1))) column++;
  return column;
}

function hasEntities(cells: readonly string[]): boolean {
  return holdsTags(cells) && !cells.every(isOutside);
}

/** An index, even after a spreadsheet has respelled its numbers or somebody has typed over a few. */
function countsUp(cells: readonly string[]): boolean {
  const steps = cells.slice(1).map((cell, index) => Number(cell) - Number(cells[index]));
  return steps.filter((step) => step === 1).length > steps.length / 2;
}

/** Ids such as `s12`, which stay the same from row to row or are left out. */
function namesGroups({ rows }: Sample, column: number): boolean {
  const cells = rows.map((row) => row[column] ?? "");
  const repeats = cells.filter((cell, index) => cell === "" || cell === cells[index - 1]).length;
  return repeats >= cells.length / 2 && cells.every((cell) => cell === "" || /\d/.test(cell)) && cells.some(Boolean);
}

function unnamedSentenceColumn(sample: Sample, tokenColumn: number): number | undefined {
  const before = Array.from({ length: sample.hasBlankLines ? 0 : tokenColumn }, (_, column) => column);
  return before.findLast((column) => namesGroups(sample, column));
}
