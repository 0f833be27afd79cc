import type { Counting as CharacterCounting } from "../brat/offsets";
import { contentOf, isFields, listAt, type Fields } from "./fields";
import { fromLabelStudio } from "./labelStudio";

/** What the offsets of spans count. */
export interface Counting {
  readonly unit: "tokens" | "characters";
  readonly inclusiveEnds: boolean;
  /** What a character is, if not a code point. */
  readonly characters?: CharacterCounting;
}

/** One tool's way of writing a record. The keys of texts, tokens and spans are shared by all: see fields.ts. */
export interface Dialect {
  readonly name: string;
  /** A record is of the first dialect whose keys it has. `a.b` is a key of the object, or of the first item, at `a`; `a.0` is any item, and `a.*` any object. */
  readonly keys: readonly string[];
  /** Taken unless the file's entities show otherwise. */
  readonly counting: Counting;
  /** Turns a record into those that it stands for, each with its content and labels at the top. */
  readonly flatten?: (record: Fields) => Fields[];
}

const TOKENS: Counting = { unit: "tokens", inclusiveEnds: false };
const CHARACTERS: Counting = { unit: "characters", inclusiveEnds: false };
const inclusive = (counting: Counting): Counting => ({ ...counting, inclusiveEnds: true });

export const OUR_DIALECT: Dialect = { name: "JSONL", keys: ["tokens"], counting: TOKENS, flatten: bySentence };

const DIALECTS: readonly Dialect[] = [
  { name: "spaCy pairs", keys: ["0", "1"], counting: CHARACTERS, flatten: fromPair },
  { name: "spaCy 2", keys: ["paragraphs.sentences"], counting: TOKENS, flatten: fromParagraphs },
  { name: "spaCy", keys: ["text", "ents"], counting: CHARACTERS },
  { name: "Label Studio", keys: ["data.*"], counting: CHARACTERS, flatten: fromLabelStudio },
  { name: "Prodigy", keys: ["text", "answer"], counting: CHARACTERS, flatten: fromProdigy },
  { name: "Prodigy", keys: ["text", "tokens.text"], counting: CHARACTERS },
  { name: "DyGIE", keys: ["sentences.0"], counting: inclusive(TOKENS), flatten: bySentence },
  { name: "GLiNER", keys: ["tokenized_text"], counting: inclusive(TOKENS) },
  { name: "W2NER", keys: ["sentence.0", "ner"], counting: TOKENS },
  { name: "CMeEE", keys: ["text", "entities.end_idx"], counting: inclusive(CHARACTERS) },
  { name: "CLUENER", keys: ["text", "label.*"], counting: inclusive(CHARACTERS), flatten: fromCluener },
  { name: "Hugging Face", keys: ["tokens", "ner_tags"], counting: TOKENS, flatten: bySentence },
  { name: "JSON with inclusive triples", keys: ["tokens", "ner.2"], counting: inclusive(TOKENS), flatten: bySentence },
  // Its relations refer to entities by position, which an edit would change.
  { name: "SpERT", keys: ["tokens", "entities", "relations.0"], counting: TOKENS },
  OUR_DIALECT,
  { name: "doccano", keys: ["text", "label"], counting: CHARACTERS },
  { name: "JSON", keys: ["text"], counting: CHARACTERS },
  { name: "JSON", keys: [], counting: TOKENS, flatten: bySentence },
];

const KEY_PATHS = DIALECTS.map(({ keys }) => keys.map((key) => key.split(".")));

export function isRecord(value: unknown): boolean {
  return dialectOf(value) !== undefined;
}

/** Undefined for a value that has neither text nor tokens. */
export function dialectOf(value: unknown): Dialect | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (Array.isArray(value))
    return typeof value[0] === "string" && value[1] && typeof value[1] === "object" ? DIALECTS[0] : undefined;
  const record = value as Fields;
  const dialect = DIALECTS[KEY_PATHS.findIndex((paths, at) => at > 0 && paths.every((path) => has(record, path)))]!;
  const flat = dialect.flatten?.(record) ?? [record];
  // A record that its tool marks as rejected stands for none.
  return flat.length === 0 || contentOf(flat[0]!) ? dialect : undefined;
}

function has(record: Fields, path: readonly string[]): boolean {
  const value = record[path[0]!];
  const key = path[1];
  if (value === undefined || key === undefined) return value !== undefined;
  if (key === "*") return isFields(value);
  if (key === "0") return Array.isArray(value) && value.length > 0;
  const inner: unknown = Array.isArray(value) ? value[0] : value;
  return typeof inner === "object" && inner !== null && key in inner;
}

function fromPair({ 0: text, 1: labels }: Fields): Fields[] {
  return [isFields(labels) ? { entities: [], ...labels, text } : { text, entities: labels }];
}

function fromParagraphs(record: Fields): Fields[] {
  return listAt(record, "paragraphs")
    .flatMap((paragraph) => listAt(paragraph, "sentences"))
    .map((sentence) => ({ doc_id: record.id, tokens: listAt(sentence, "tokens") }));
}

/** What a person has accepted is a label, even where a model proposed it with a score. */
function fromProdigy(record: Fields): Fields[] {
  const isRefused = (item: unknown): boolean =>
    isFields(item) && (item.answer === "reject" || item.answer === "ignore");
  const spans = listAt(record, "spans").filter((span) => !isRefused(span));
  const unscored = spans.map((span) => (isFields(span) ? { ...span, score: undefined } : span));
  return isRefused(record) ? [] : [{ ...record, label: undefined, spans: unscored }];
}

/** `label` maps each type to its forms, and each form to its offsets. */
function fromCluener(record: Fields): Fields[] {
  const entities = Object.entries(record.label as Fields).flatMap(([type, forms]) =>
    Object.entries(isFields(forms) ? forms : { "": forms }).flatMap(([text, spans]) =>
      (Array.isArray(spans) ? (spans as unknown[]) : [spans]).map((span) => ({ span, type, text })),
    ),
  );
  return [{ ...record, label: entities }];
}

/** A document whose tokens and labels are lists with one item for each sentence. Its triples count through all. */
function bySentence(record: Fields): Fields[] {
  const key = ["sentences", "tokens", "words"].find((name) => Array.isArray(listAt(record, name)[0]));
  if (!key) return [record];
  const sentences = listAt(record, key) as unknown[][];
  const parallel = Object.entries(record).filter(
    ([, value]) => Array.isArray(value) && value.length === sentences.length,
  );
  let tokensBefore = 0;
  return sentences.map((tokens, index) => {
    const shift = tokensBefore;
    tokensBefore += Array.isArray(tokens) ? tokens.length : 0;
    const shifted = (item: unknown): unknown =>
      Array.isArray(item)
        ? item.map((part: unknown, at) => (at < 2 && typeof part === "number" ? part - shift : part))
        : item;
    const own = parallel.map(([name, lists]) => [name, listAt(lists, index).map(shifted)] as const);
    return { ...record, ...Object.fromEntries(own), [key]: undefined, tokens, doc_id: record.doc_id ?? record.doc_key };
  });
}
