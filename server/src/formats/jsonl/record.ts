import { z } from "zod";
import type { Document, TextRange } from "../../corpus/document";
import { distinctEntities, type Entity } from "../../corpus/span";
import { OffsetMap } from "../brat/offsets";
import { tagNotation } from "../conll/tags";
import { refuseDeepNesting } from "../limits";
import { markProse } from "../prose";

/** One line: a sentence of the document with this id, or a whole document of prose. */
export interface JsonRecord extends Omit<Document, "id"> {
  readonly id: string | undefined;
  /** Why some of its entities were left out. */
  readonly flaws: readonly string[];
}

const offset = z.int().nonnegative();
const name = z.string().min(1);
const id = z.union([z.string(), z.number()]).transform(String).optional().catch(undefined);
const list = z.array(z.unknown()).nullish();

/** Ours first. The other names are those of doccano, Prodigy, Hugging Face and published nested corpora. */
const spanSchema = z.union([
  z.object({
    start: offset,
    end: offset,
    type: name,
    text: name.optional().catch(undefined),
    score: z.number().nullish(),
  }),
  z
    .object({ start: offset, end: offset, entity_type: name })
    .transform((span) => ({ ...span, type: span.entity_type })),
  z.object({ start: offset, end: offset, label: name }).transform((span) => ({ ...span, type: span.label })),
  z
    .object({ start_offset: offset, end_offset: offset, label: name })
    .transform((span) => ({ start: span.start_offset, end: span.end_offset, type: span.label })),
  z.tuple([offset, offset, name]).transform(([start, end, type]) => ({ start, end, type })),
]);

const tokensSchema = z.object({
  doc_id: id,
  tokens: z.array(z.string()),
  entities: list,
  entity_mentions: list,
  ner_tags: list,
});
const proseSchema = z.object({
  doc_id: id,
  id,
  text: z.string(),
  entities: list,
  spans: list,
  label: list,
  labels: list,
});

/** A string says why the value is no record. `line` is where it stands in the file. */
export function parseRecord(value: unknown, line: TextRange): JsonRecord | string {
  const sentence = tokensSchema.safeParse(value);
  if (sentence.success) return fromTokens(sentence.data, line);
  const hasData = typeof value === "object" && value !== null && "data" in value;
  const prose = proseSchema.safeParse(hasData ? { text: value.data, ...value } : value);
  if (prose.success) return fromProse(prose.data);
  return 'A line needs "tokens", a list of strings, and may have "entities", a list of {"start", "end", "type"}.';
}

function fromTokens(record: z.infer<typeof tokensSchema>, line: TextRange): JsonRecord {
  const tokens = record.tokens.map((token) => token.normalize());
  const stated = record.entities ?? record.entity_mentions ?? (record.ner_tags && spansOfTags(record.ner_tags));
  const { spans, flaws } = parseSpans(stated ?? [], tokens.length, "tokens");
  if (record.ner_tags?.some((tag) => typeof tag !== "string") && stated?.length === 0) {
    flaws.push('"ner_tags" holds numbers, and the file does not say what they mean. Write tags such as "B-LOC".');
  }
  const sentence = {
    tokens,
    tokenRanges: tokens.map(() => line),
    entities: distinctEntities(spans),
    discontinuous: [],
  };
  return { id: record.doc_id, sentences: tokens.length > 0 ? [sentence] : [], flaws };
}

function spansOfTags(tags: readonly unknown[]): Entity[] {
  return tagNotation.decode([tags.map(String)], { scheme: "IOB1", style: "prefixed", blanks: ["O"] }).entities;
}

function fromProse(record: z.infer<typeof proseSchema>): JsonRecord {
  const { text } = record;
  const offsets = new OffsetMap({ text, bom: false });
  const length = offsets.stated({ from: 0, to: text.length }).end;
  const stated = record.entities ?? record.spans ?? record.label ?? record.labels ?? [];
  const { spans, flaws } = parseSpans(stated, length, "characters");
  const marks = spans.map((span) => ({ type: span.type, fragments: [offsets.rangeOf(span)!] }));
  return { id: record.doc_id ?? record.id, sentences: markProse(text, marks).sentences, prose: text, flaws };
}

function parseSpans(values: readonly unknown[], length: number, unit: string): { spans: Entity[]; flaws: string[] } {
  const flaws: string[] = [];
  const spans = values.flatMap((value, index) => {
    const span: (Entity & { text?: string; score?: number | null }) | undefined = spanSchema.safeParse(value).data;
    if (span && span.start < span.end && span.end <= length) {
      const { start, end, type, text, score } = span;
      return { start, end, type, ...(text !== undefined && { text }), ...(typeof score === "number" && { score }) };
    }
    const flaw = span
      ? `runs from ${span.start} to ${span.end}, but there are ${length} ${unit} and the end is exclusive`
      : 'needs whole numbers "start" and "end" and a "type"';
    flaws.push(`Entity ${index + 1} ${flaw}.`);
    return [];
  });
  refuseDeepNesting(spans);
  return { spans, flaws };
}
