import { commonest, getOrCreate, shareOf } from "../../base/collections";
import { roleOf, UNTYPED, type Tag } from "../../corpus/schemes";

/** How a file spells a tag, and several tags on one token. */
export interface TagStyle {
  /** `B-PER`, `PER-B`, a bare `PER`, or a bare `B`. */
  readonly form: "prefix" | "suffix" | "type-only" | "prefix-only";
  /** Between the letter and the type. */
  readonly sign: string;
  readonly isLowerCase: boolean;
  /** What an edit puts between two tags. Any sign is read. */
  readonly joiner: string;
}

export const USUAL_STYLE: TagStyle = { form: "prefix", sign: "-", isLowerCase: false, joiner: "|" };

/** The tags of one cell, with `undefined` for an O among them. */
export type Stack = readonly (Tag | undefined)[];

const PREFIXED = /^(?<letter>[BIMELSU])(?<sign>[-_.:])(?<type>\S.*)$/is;
const SUFFIXED = /^(?<type>.*\S)(?<sign>[-_.:])(?<letter>[BIMELSU])$/is;
const JOINER = /([\s|^+;,/\\#&~@!%]+|(?<=\w\w)[_:](?=[BIMELSU]-))/;

const NO_TAGS: Stack = [];
const MOST_TRIED = 50;
const MOST_REMEMBERED = 10_000;
const remembered = new WeakMap<TagStyle, Map<string, Stack | undefined>>();

/** The letter O, or what people type for it. */
export function isO(label: string): boolean {
  return label === "O" || label === "o" || label === "0";
}

export function isOutside(label: string): boolean {
  return isO(label) || label === "_" || label === "-" || label === "*" || label === "";
}

/** Whether a cell could be a tag in some style, before the file's own is known. */
export function resemblesTag(cell: string): boolean {
  return isO(cell) || /^(?:O[^\p{L}\p{N}]+)?[BIMELSU][-_.:]\S|\S[-_.:][BIMELSU]$/iu.test(cell);
}

/** The tags of one cell, or undefined if it holds something else. */
export function tagsIn(label: string, style: TagStyle): Stack | undefined {
  if (isOutside(label)) return NO_TAGS;
  let known = remembered.get(style);
  if (!known || known.size > MOST_REMEMBERED) remembered.set(style, (known = new Map<string, Stack | undefined>()));
  const stack = known.get(label);
  if (stack || known.has(label)) return stack;
  const copy = structuredClone(label); // A slice would keep the whole file in memory.
  const parts = splitLabel(copy, style).filter((_, index) => index % 2 === 0);
  const tags = parts.map((part) => parseTag(part, style));
  return known.set(copy, tags.every((tag, index) => tag ?? isO(parts[index]!)) ? tags : undefined).get(copy);
}

/** A label's tags and the signs that join them, in turn. A sign that no tag follows is part of a type. */
export function splitLabel(label: string, style: TagStyle): string[] {
  if (style.form === "type-only") return label.split(/([|^+;,\t])/);
  const [first, ...rest] = label.split(JOINER);
  const parts = [first!];
  for (let index = 0; index < rest.length; index += 2) {
    const [sign, piece] = [rest[index]!, rest[index + 1]!];
    const marker = style.form === "suffix" ? parts.at(-1)! : piece;
    const isTag = (marker.length > 1 || style.form === "prefix-only") && parseTag(marker, style) !== undefined;
    if (isTag || marker === "O" || /[|\t]/.test(sign)) parts.push(sign, piece);
    else parts[parts.length - 1] += sign + piece;
  }
  return parts;
}

/** `B-LOC` is read in every file. Other spellings only where they are the file's own, so that a slip is reported. */
function parseTag(text: string, style: TagStyle): Tag | undefined {
  if (isO(text)) return undefined;
  const tag = (letter: string, type: string): Tag => {
    const prefix = letter.toUpperCase();
    return { prefix, role: roleOf(prefix), type: type.normalize() };
  };
  const own = (style.form === "suffix" ? SUFFIXED : PREFIXED).exec(text)?.groups;
  if (own?.sign === style.sign && (style.isLowerCase || /[A-Z]/.test(own.letter!))) return tag(own.letter!, own.type!);
  if (/^[BIMELSU]-\S/.test(text)) return tag(text[0]!, text.slice(2));
  if (/^[BIES]$/.test(text)) return tag(text, UNTYPED);
  const isBareType = style.form === "type-only" && /^\p{L}/u.test(text);
  return isBareType ? { prefix: "", role: "inside", type: text.normalize() } : undefined;
}

export function spellTag(prefix: string, type: string, { form, sign, isLowerCase }: TagStyle): string {
  if (form === "type-only" && prefix === "I") return type;
  if (form === "prefix-only" && type === UNTYPED) return prefix;
  const letter = isLowerCase ? prefix.toLowerCase() : prefix;
  return form === "suffix" ? type + sign + letter : letter + sign + type;
}

/** The style that most of these labels follow. */
export function styleOf(labels: readonly string[]): TagStyle {
  const marked = labels.filter((label) => !isOutside(label));
  const tried = marked.slice(0, MOST_TRIED);
  const isUntyped = shareOf(tried, (label) => /^[BIES]$/.test(label)) > 0.5;
  const usual = commonest(tried.flatMap((label) => styleOfTag(label) ?? [])) ?? USUAL_STYLE;
  return withJoiner(isUntyped ? { ...USUAL_STYLE, form: "prefix-only" } : usual, marked);
}

export function withJoiner(style: TagStyle, labels: readonly string[]): TagStyle {
  const joined = labels.filter((label) => JOINER.test(label)).slice(0, MOST_TRIED);
  return shared({ ...style, joiner: commonest(joined.flatMap((label) => splitLabel(label, style)[1] ?? [])) ?? "|" });
}

const styles = new Map<string, TagStyle>();

/** Equal styles are one object, so that they can be counted and share the tags that were parsed. */
function shared(style: TagStyle): TagStyle {
  return getOrCreate(styles, `${style.form}${style.sign}${style.isLowerCase}${style.joiner}`, () => style);
}

function styleOfTag(label: string): TagStyle | undefined {
  const prefixed = PREFIXED.exec(label.replace(/^O[^\p{L}\p{N}]+/u, ""))?.groups;
  const { letter, sign } = prefixed ?? SUFFIXED.exec(label)?.groups ?? {};
  return letter && sign
    ? shared({ form: prefixed ? "prefix" : "suffix", sign, isLowerCase: /[a-z]/.test(letter), joiner: "|" })
    : undefined;
}
