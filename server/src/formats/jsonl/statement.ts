import type { ReadOptions } from "../annotatedFile";
import { holdsChunks, holdsTags } from "../conll/labelColumns";
import { tagNotation } from "../conll/tags";
import { isOutside, resemblesTag, styleOf, tagsIn, USUAL_STYLE } from "../conll/tagStyle";
import { composed } from "../text";
import { counted, quote } from "../wording";
import type { Dialect } from "./dialects";
import { contentOf, isFields, isString, keyIn, KEYS, listAt, type Fields } from "./fields";
import { spansIn, type StatedSpan } from "./spans";
import { seemsToHoldLabels } from "./unknownShapes";

/** What one record says, in terms that all dialects share. */
export interface Statement {
  readonly id: string | undefined;
  readonly text: string | undefined;
  readonly tokens: readonly string[] | undefined;
  /** Its text is a part of a document's, as in the output of `predict`. */
  readonly isPart: boolean;
  readonly spans: readonly NamedSpan[];
  /** Those that its labels were read from. */
  readonly labelKeys: readonly string[];
  /** Those that hold neither its content, its id nor its labels. */
  readonly otherKeys: readonly string[];
  /** It has a place for labels, even an empty one, or has been cut into tokens. */
  readonly isLabelled: boolean;
  /** Why some of its labels were left out. */
  readonly flaws: readonly string[];
  /** Keys that seem to hold other labels. */
  readonly unread: readonly string[];
}

export interface NamedSpan extends StatedSpan {
  readonly type: string;
  /** In its list, from 1. */
  readonly position: number;
}

/** Why a label was left out. */
type Flaw = string;

export type JsonOptions = Pick<ReadOptions, "tagNames" | "side">;

/** One key that holds a list, and what its items are. */
interface LabelList {
  readonly key: string;
  readonly items: readonly unknown[];
  readonly isUsualKey: boolean;
}

const BARE_TYPES = { ...USUAL_STYLE, form: "type-only" } as const;
const NAMING = 'Give their names with --tag-names, or as "tagNames" in nestling.json.';
const ENTITY_FORM = 'needs whole numbers "start" and "end" and a "type"';

export function statementsOf(value: unknown, dialect: Dialect, options: JsonOptions): Statement[] {
  const records = dialect.flatten?.(value as Fields) ?? [value as Fields];
  return records.map((record) => statementOf(record, options)).filter((statement) => statement !== undefined);
}

function statementOf(record: Fields, options: JsonOptions): Statement | undefined {
  const content = contentOf(record);
  if (!content) return undefined;
  const { text, tokensKey, textKey } = content;
  let { tokens } = content;
  let joined = text;
  const spelled = (): string => (joined ??= tokens!.join(" "));
  const { chosen, unread } = chooseLists(listsIn(record, tokensKey), spelled, options);

  const byList = chosen.map((list) => {
    const { key, items } = list;
    if (items.length === 0 || items.some((item) => isFields(item) || spansIn(item, spelled).length > 0)) {
      return spansOfItems(list, spelled, options);
    }
    // WikiANN repeats its entities as strings, such as "LOC: Oslo".
    if (key === "spans" && chosen.length > 1) return [];
    tokens ??= [text!.trim().split(/\s+/), [...text!]].find((cut) => cut.length === items.length);
    return spansOfTags(list, tokens?.length, options);
  });
  const read = ([] as (NamedSpan | Flaw)[]).concat(...byList);
  // Beside tokens, `id` numbers the sentences.
  const isOfTokens = text === undefined || isString(listAt(record, "tokens")[0]);
  const idKey = keyIn(
    record,
    isOfTokens ? ["doc_id"] : ["doc_id", "id"],
    (one) => isString(one) || typeof one === "number",
  );
  const isPart = typeof record.offset === "number" && text !== undefined && tokens !== undefined;
  const labelKeys = chosen.map(({ key }) => key);
  const isRead = (key: string): boolean =>
    key === tokensKey ||
    key === textKey ||
    key === idKey ||
    (key === "offset" && isPart) ||
    labelKeys.includes(key) ||
    isAround(key, labelKeys);
  const otherKeys = Object.keys(record).filter((key) => record[key] !== undefined && !isRead(key));
  // With a side, the other side's labels are meant to be left.
  for (const key of options.side ? [] : otherKeys) {
    if (KEYS.notEntities.test(key) || unread.includes(key) || isAround(key, unread)) continue;
    if (seemsToHoldLabels(key, record[key], { text: spelled, tokenCount: tokens?.length })) unread.push(key);
  }
  const isLabelled = chosen.length + unread.length > 0 || tokensKey === "tokens" || tokensKey === "tokenized_text";
  return {
    id: idKey && composed(String(record[idKey]).trim()),
    text,
    tokens,
    isPart,
    spans: read.filter((each) => typeof each === "object"),
    labelKeys,
    otherKeys,
    isLabelled,
    flaws: read.filter(isString),
    unread,
  };
}

function isAround(key: string, paths: readonly string[]): boolean {
  return paths.some((path) => path.startsWith(`${key}.`));
}

/** The record's lists, also those one level down, those spread over its tokens, and tags in one string. */
function listsIn(record: Fields, tokensKey: string | undefined): LabelList[] {
  const lists: LabelList[] = [];
  const tokenCount = listAt(record, tokensKey ?? "").length;
  const add = (key: string, value: unknown): void => {
    const isUsualKey = key.split(".").some((name) => KEYS.labels.test(name));
    const words = isString(value) && isUsualKey ? value.match(/[^\s,'"[\]]+/g) : undefined;
    const areTags =
      words &&
      (words.length > 1 ? words.length === tokenCount || words.every(resemblesTag) : /^[BISU]-|^O$/.test(words[0]));
    const items = areTags ? words : value;
    if (Array.isArray(items)) lists.push({ key, items, isUsualKey });
  };
  for (const [key, value] of Object.entries(record)) {
    if (KEYS.notEntities.test(key)) continue;
    if (isFields(value)) for (const [inner, list] of Object.entries(value)) add(`${key}.${inner}`, list);
    else if (key !== tokensKey) add(key, value);
  }
  const tokens = tokensKey === undefined ? [] : listAt(record, tokensKey).filter(isFields);
  for (const key of Object.keys(tokens[0] ?? {})) {
    const items = tokens.map((token) => token[key]);
    if (items.every(isString) && holdsTags(items)) add(`${tokensKey}.${key}`, items);
  }
  return lists;
}

/** The lists under the usual keys. Without those, the first that looks like labels. */
function chooseLists(
  lists: readonly LabelList[],
  spelled: () => string,
  { side }: JsonOptions,
): { chosen: LabelList[]; unread: string[] } {
  const looksLikeLabels = ({ key, items }: LabelList): boolean =>
    items.every(isString)
      ? holdsTags(items) && !holdsChunks(items)
      : items.every((item) => typeof item === "number")
        ? /ner|tag|label/i.test(key)
        : items.every((item) => spansIn(item, spelled).some(({ type }) => isString(type)));
  const isPredicted = ({ key }: LabelList): boolean => /pred/i.test(key);
  const candidates = lists.filter((list) => list.isUsualKey || looksLikeLabels(list));
  const predicted = side === "predicted" ? lists.filter(isPredicted) : [];
  const usual = candidates.filter(({ isUsualKey }) => isUsualKey);
  const first = candidates.find((list) => !isPredicted(list)) ?? candidates[0];
  const chosen = predicted.length > 0 ? predicted : usual.length > 0 ? usual : first ? [first] : [];
  const unread = candidates.filter(
    (list) => !chosen.includes(list) && !side && list.items.some((item) => item !== 0 && !isOutside(String(item))),
  );
  return { chosen, unread: unread.map(({ key }) => key) };
}

function nameOf(id: number, { tagNames }: JsonOptions): string | undefined {
  return (tagNames as Record<number, string | undefined> | undefined)?.[id];
}

function spansOfItems({ key, items }: LabelList, spelled: () => string, options: JsonOptions): (NamedSpan | Flaw)[] {
  const read: (NamedSpan | Flaw)[] = [];
  items.forEach((item, index) => {
    const name = (): string => `Entity ${index + 1} of ${quote(key)}`;
    const found = spansIn(item, spelled);
    if (found.length === 0) read.push(`${name()} ${ENTITY_FORM}.`);
    for (const { fragments, isListed, type: stated, text, score } of found) {
      const type = isString(stated) ? composed(stated.trim()) : nameOf(stated, options);
      read.push(
        type
          ? { fragments, isListed, type, text, score, position: index + 1 }
          : `${name()} has the number ${stated} as its label. ${NAMING}`,
      );
    }
  });
  return read;
}

function spansOfTags(
  { key, items }: LabelList,
  tokenCount: number | undefined,
  options: JsonOptions,
): NamedSpan[] | Flaw {
  const areNumbers = items.every((item) => /^-?\d+$/.test(String(item)));
  // Transformers mark the tokens that have no label with -100.
  const labels = items.map((item) =>
    !areNumbers
      ? [item ?? "O"].flat().map(String).join("|").trim()
      : item === -100
        ? "O"
        : nameOf(Number(item), options),
  );
  if (!labels.every(isString))
    return `${quote(key)} holds numbers such as ${String(items[labels.indexOf(undefined)])}, and the file does not say what they mean. ${NAMING}`;
  if (tokenCount === undefined) return `${quote(key)} holds neither a tag for each word nor entities with offsets.`;
  if (labels.length !== tokenCount)
    return `${quote(key)} has ${counted(labels.length, "tag")} for ${counted(tokenCount, "token")}.`;

  const hasPrefixes = labels.some((label) => !isOutside(label) && (label.length === 1 || resemblesTag(label)));
  const style = hasPrefixes ? styleOf(labels) : BARE_TYPES;
  const malformed = labels.find((label) => !tagsIn(label, style));
  if (malformed !== undefined) return `${quote(malformed)} in ${quote(key)} is not a tag such as O, B-LOC or I-LOC.`;
  const { entities } = tagNotation.decode([labels], { scheme: "IOB2", style, blanks: ["O"] });
  return entities.map(({ start, end, type }, index) => ({
    fragments: [{ start, end }],
    isListed: true,
    type,
    position: index + 1,
  }));
}
