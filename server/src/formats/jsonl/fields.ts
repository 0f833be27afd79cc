/** A JSON object, of which nothing is known yet. */
export type Fields = Readonly<Record<string, unknown>>;

/** The names that tools give to each thing, the likeliest first. */
export const KEYS = {
  tokens: ["tokens", "tokenized_text", "words", "token", "sentence", "chars", "text", "sentences"],
  text: ["text", "data", "content", "sentence", "context", "full_text", "originalText", "raw_text", "document"],
  word: ["text", "orth", "token", "word", "form"],
  labels:
    /^(?:entit(?:ies|y_mentions)|ents|spans|labels?|tags|ner|ner_tags|annotations|(?:nested|inner)_\w*(?:tags|labels))$/i,
  notEntities: /relation|event|cluster|coref|chunk|^(?:[ux]?pos|deps?|meta|sents|options|lemmas?)(?:_|$)/i,
  start: ["start", "start_offset", "start_idx", "begin", "startOffset", "start_index", "start_pos", "start_char"],
  end: ["end", "end_offset", "end_idx", "endOffset", "end_index", "end_pos", "end_char"],
  length: ["length", "len"],
  range: ["span", "offset", "offsets", "pos", "position"],
  indexes: ["index", "indices", "indexes"],
  type: [
    "type",
    "entity_type",
    "label",
    "labels",
    "label_type",
    "entity_group",
    "tag",
    "category",
    "class",
    "kind",
    "entity",
  ],
  quotation: ["text", "entity", "mention", "entity_text"],
} as const;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isString(value: unknown): value is string {
  return typeof value === "string";
}

/** Empty if there is no list there. */
export function listAt(value: unknown, key: string | number): unknown[] {
  const list = typeof value === "object" && value !== null ? (value as Fields)[key] : undefined;
  return Array.isArray(list) ? list : [];
}

/** The first of these keys whose value passes the test. */
export function keyIn(fields: Fields, keys: readonly string[], test: (value: unknown) => boolean): string | undefined {
  return keys.find((key) => fields[key] !== undefined && test(fields[key]));
}

export interface Content {
  readonly text: string | undefined;
  readonly tokens: readonly string[] | undefined;
  readonly tokensKey: string | undefined;
  readonly textKey: string | undefined;
}

/** Undefined for an object that has neither text nor tokens. */
export function contentOf(record: Fields): Content | undefined {
  const tokensKey = keyIn(
    record,
    KEYS.tokens,
    (value) => Array.isArray(value) && value.every((item) => wordOf(item) !== undefined),
  );
  const textKey = keyIn(record, KEYS.text, isString);
  if (!tokensKey && !textKey) return undefined;
  const tokens = tokensKey === undefined ? undefined : (listAt(record, tokensKey).map(wordOf) as string[]);
  return { text: textKey && (record[textKey] as string), tokens, tokensKey, textKey };
}

/** A token may be a string, a number that a spreadsheet made of one, or an object with its tags. */
export function wordOf(token: unknown): string | undefined {
  if (isString(token)) return token;
  if (typeof token === "number") return String(token);
  const key = isFields(token) ? keyIn(token, KEYS.word, isString) : undefined;
  return key && ((token as Fields)[key] as string);
}
