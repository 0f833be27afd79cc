import { USUAL_TYPE } from "../conll/labelColumns";
import { labelSignIn } from "../labelSigns";
import { isFields, isString, KEYS, type Fields } from "./fields";
import { spansIn } from "./spans";

const [DEEPEST, MOST_ITEMS, LONGEST_STRING] = [6, 20, 2000];
const ABOUT_ENTITIES = /entit|mention|annotation|(?:^|_)(?:ents|ner|spans)(?:$|_)/i;
const TYPE_KEY = new RegExp(`^(?:${KEYS.type.join("|")})$`, "i");

/** What is known of the record around a value. */
export interface Surroundings {
  /** Its text, or its tokens with spaces between. Undefined if it has neither under a known key. */
  readonly text: (() => string) | undefined;
  readonly tokenCount?: number;
}

/** Whether the value under a key that is not read looks like labels, in any shape. */
export function seemsToHoldLabels(key: string, value: unknown, around: Surroundings, depth = 0): boolean {
  const isQuotation = (item: unknown): boolean =>
    isString(item) && /\p{L}/u.test(item) && !!around.text?.().includes(item) && item !== around.text();
  if (isString(value)) {
    if (!around.text || !/[<[({:|]/.test(value)) return false;
    const isList = ABOUT_ENTITIES.test(key) && value.split(/\s*[[\](){}:|,;"']\s*/).some(isQuotation);
    return isList || labelSignIn(value.slice(0, LONGEST_STRING)) !== undefined;
  }
  if (typeof value !== "object" || value === null || depth > DEEPEST) return false;

  const parts = Object.entries(value).slice(0, MOST_ITEMS) as [string, unknown][];
  const type = parts.find(([name, part]) => isString(part) && (TYPE_KEY.test(name) || looksLikeType(part)));
  const others = parts.filter((part) => part !== type).map(([, part]) => part);
  if (Array.isArray(value) && value.length === around.tokenCount && areTags(key, value)) return true;
  if (type && spansIn(value, around.text ?? (() => "")).length > 0) return true;
  // A field's own parts may be anything, such as a source and a page. The items of a list are a span each.
  const isItem = depth > 0 && around.text !== undefined;
  const isOffset = (part: unknown): boolean => Number.isInteger(part) && (part as number) <= around.text!().length;
  if (type && isItem && (others.some(isQuotation) || others.flat().filter(isOffset).length >= 2)) return true;
  if (parts.some(([name, part]) => isQuotation(name) && looksLikeType(part))) return true;
  if (Array.isArray(value) && (looksLikeType(key) || ABOUT_ENTITIES.test(key)) && value.some(isQuotation)) return true;
  const keyOf = (name: string): string => (ABOUT_ENTITIES.test(key) || Array.isArray(value) ? key : name);
  return parts.some(
    ([name, part]) => !KEYS.notEntities.test(name) && seemsToHoldLabels(keyOf(name), part, around, depth + 1),
  );
}

/** In JSON that has no record with a known key for its text: the key that seems to hold labels. */
export function labelKeyIn(value: unknown, depth = 0): string | undefined {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return undefined;
  const parts = Object.entries(value as Fields).slice(0, MOST_ITEMS);
  const [text] = parts
    .map(([, part]) => part)
    .filter(isString)
    .sort((a, b) => b.length - a.length);
  // Any table of figures has types and numbers, so here only a quotation or a span of a known shape counts.
  const quotes = (item: unknown): boolean =>
    isFields(item) &&
    Object.values(item).some(looksLikeType) &&
    Object.values(item).some((part) => isString(part) && !looksLikeType(part) && part !== text && text?.includes(part));
  const isSpan = (item: unknown): boolean => quotes(item) || seemsToHoldLabels("", item, { text: undefined }, DEEPEST);
  for (const [key, part] of parts) {
    const found = Array.isArray(part) && part.slice(0, MOST_ITEMS).some(isSpan) ? key : labelKeyIn(part, depth + 1);
    if (found !== undefined) return found;
  }
  return undefined;
}

function looksLikeType(value: unknown): boolean {
  return isString(value) && (USUAL_TYPE.test(value) || /^\p{Lu}[\p{Lu}_-]{2,}$/u.test(value));
}

/** A type or a number for each token, with O or 0 outside entities. Masks, ids and heads are numbers too. */
function areTags(key: string, items: readonly unknown[]): boolean {
  const blank = items.every(isString) ? "O" : /^(?:y|gold|targets?|bio|iob2?|ne|classes)$/i.test(key) ? 0 : undefined;
  return items.includes(blank) && items.some((item) => item !== blank && (blank === 0 || looksLikeType(item)));
}
