import { getOrCreate } from "../../base/collections";
import type { TextRange } from "../../corpus/document";
import { widthOf, type Span } from "../../corpus/span";
import { tokenise, tokenText } from "../../corpus/tokenise";
import type { NameForm } from "./rows";

export interface Match<M extends NameForm> {
  readonly range: TextRange;
  /** The first of the rows with this form. */
  readonly mention: M;
}

export interface Matching<M extends NameForm> {
  /** None overlaps another. */
  readonly matches: Match<M>[];
  /** Forms that the text lacks. */
  readonly absent: M[];
  /** Forms that occur only where a longer one took their place. */
  readonly covered: M[];
  /** Rows that give another type to a form listed earlier. */
  readonly conflicts: { readonly mention: M; readonly first: M }[];
}

const LONGEST_FORM = 100;

/**
 * Tsygankova et al. (2019): every occurrence of a listed form takes its type. Forms match whole tokens, the longest
 * first and then the leftmost. Case counts, except for a form that the text never spells as the list does.
 */
export function matchForms<M extends NameForm>(
  text: string,
  tokens: readonly TextRange[],
  mentions: readonly M[],
): Matching<M> {
  const words = tokens.map((token) => tokenText(text, token));
  const firsts = new Map<string, M>();
  const conflicts = mentions.flatMap((mention) => {
    const first = getOrCreate(firsts, formKey(mention.form), () => mention);
    return first.type === mention.type ? [] : { mention, first };
  });
  const occurrences = findCaseless(words, [...firsts.keys()]);
  const isLowerCased = isLowerCaseList(mentions);

  const candidates: (Span & { mention: M; isExact: boolean })[] = [];
  const absent: M[] = [];
  for (const [key, mention] of firsts) {
    const caseless = occurrences.get(key.toLowerCase())!;
    const exact = isLowerCased ? [] : caseless.filter(({ start, end }) => words.slice(start, end).join(" ") === key);
    if (caseless.length === 0) absent.push(mention);
    const isExact = exact.length > 0;
    for (const span of isExact ? exact : caseless) candidates.push({ ...span, mention, isExact });
  }
  candidates.sort((a, b) => widthOf(b) - widthOf(a) || a.start - b.start || Number(b.isExact) - Number(a.isExact));

  const taken = new Uint8Array(words.length);
  const matches: Match<M>[] = [];
  for (const { start, end, mention } of candidates) {
    if (taken.subarray(start, end).includes(1)) continue;
    taken.fill(1, start, end);
    matches.push({ range: { from: tokens[start]!.from, to: tokens[end - 1]!.to }, mention });
  }
  const accountedFor = new Set([...absent, ...matches.map((match) => match.mention)]);
  return { matches, absent, covered: [...firsts.values()].filter((mention) => !accountedFor.has(mention)), conflicts };
}

/** Equal for forms that match the same tokens. */
export function formKey(form: string): string {
  return tokenise(form)
    .map((token) => tokenText(form, token))
    .join(" ");
}

/** The 2017 lists are lower-cased, so there a form's case says nothing. */
export function isLowerCaseList(mentions: readonly NameForm[]): boolean {
  const lowerCased = mentions.filter(({ form }) => form === form.toLowerCase());
  return lowerCased.length > 0.8 * mentions.length;
}

/** Where each lower-cased key occurs. A search from a token stops once no key starts that way. */
function findCaseless(words: readonly string[], keys: readonly string[]): Map<string, Span[]> {
  const occurrences = new Map<string, Span[]>(keys.map((key) => [key.toLowerCase(), []]));
  const beginnings = new Set<string>();
  for (const key of occurrences.keys()) {
    const parts = key.split(" ", LONGEST_FORM);
    for (let length = 1; length < parts.length; length++) beginnings.add(parts.slice(0, length).join(" "));
  }
  const folded = words.map((word) => word.toLowerCase());
  folded.forEach((word, start) => {
    for (let key = word, end = start + 1; ; key += ` ${folded[end++]}`) {
      occurrences.get(key)?.push({ start, end });
      if (end === folded.length || !beginnings.has(key)) break;
    }
  });
  return occurrences;
}
