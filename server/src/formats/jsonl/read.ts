import { basename } from "node:path";
import { commonest, getOrCreate, groupBy, sameItems } from "../../base/collections";
import { messageOf } from "../../base/errors";
import { originIn, type Document, type TextRange } from "../../corpus/document";
import type { AnnotatedFile, Problem, ReadOptions } from "../annotatedFile";
import { sentenceAt } from "../changes";
import { Refusal } from "../limits";
import { counted, quote } from "../wording";
import { countingOf, unitOf } from "./counting";
import { dialectOf, OUR_DIALECT, type Counting, type Dialect } from "./dialects";
import { entriesOf, startsLikeJson, valueIfAny, valueOf } from "./entries";
import { JsonSentence, rangeOfEntry, type Entry } from "./entry";
import { isFields, listAt } from "./fields";
import { passageOf } from "./passage";
import { entityRanges, planJson } from "./plan";
import { statementsOf, type JsonOptions, type Statement } from "./statement";

interface JsonFile extends AnnotatedFile {
  readonly entries: readonly Entry[];
  /** All that the reading of an entry depends on besides its own text. */
  readonly settings: string;
}

const [MOST_SAMPLED, LONGEST_SAMPLE] = [200, 200_000];

/** Whether its first records have labels or tokens, only text, or neither. */
export function jsonContentOf(text: string): "labels" | "text" | undefined {
  const sample = startsLikeJson(text) ? [...sampleOf(text, {}).values()].flat() : [];
  return sample.some(({ isLabelled }) => isLabelled) ? "labels" : sample.length > 0 ? "text" : undefined;
}

/** Neighbouring records with the same `doc_id` are one document. */
export function readJson(path: string, text: string, options: ReadOptions, previous?: AnnotatedFile): JsonFile {
  const sample = sampleOf(text, options);
  const countings = new Map([...sample].map(([dialect, some]) => [dialect, countingOf(some, dialect.counting)]));
  const settings = JSON.stringify([
    [...countings].filter(([dialect, counting]) => counting !== dialect.counting),
    options.tagNames,
    options.side,
  ]);
  const earlier =
    previous && "entries" in previous && (previous as JsonFile).settings === settings
      ? (previous as JsonFile)
      : undefined;
  const entries = readEntries(text, countings, options, earlier?.entries ?? []);
  const documents = documentsOf(entries, basename(path), earlier?.documents ?? []);
  const problems = [...unprovenCountings(sample, countings, path), ...problemsOf(entries, path)];
  if (!options.plainText) refuseIfNothingRead(documents, problems);
  return fileOf({ path, entries, documents, problems, settings });
}

/** Apart from `readJson`, so that its closures do not keep every earlier reading alive. */
function fileOf({
  path,
  ...read
}: { path: string } & Pick<JsonFile, "entries" | "documents" | "problems" | "settings">): JsonFile {
  const { entries, documents } = read;
  return {
    ...read,
    format: "jsonl",
    textPath: path,
    annotationPath: path,
    assumed: commonest(entries.slice(0, MOST_SAMPLED).flatMap(({ readAs }) => readAs ?? [])) ?? "JSON",
    declaredTypes: new Map(),
    annotationRanges: (at, entity) => entityRanges(sentenceAt(documents, at) as JsonSentence | undefined, entity),
    plan: (changes) => planJson(documents, changes),
    extras: () => extrasOf(entries),
  };
}

function sampleOf(text: string, options: JsonOptions): Map<Dialect, Statement[]> {
  const sample = new Map<Dialect, Statement[]>();
  let count = 0;
  for (const { from, to } of entriesOf(text)) {
    const value = valueIfAny(text.slice(from, to));
    const dialect = dialectOf(value);
    if (dialect)
      getOrCreate(sample, dialect, () => []).push(...statementsOf(value, dialect, options).slice(0, MOST_SAMPLED));
    if (++count === MOST_SAMPLED || to > LONGEST_SAMPLE) break;
  }
  return sample;
}

function readEntries(
  text: string,
  countings: ReadonlyMap<Dialect, Counting>,
  options: JsonOptions,
  earlier: readonly Entry[],
): Entry[] {
  const unclaimed = groupBy(earlier.toReversed(), ({ source }) => source);
  return Array.from(entriesOf(text), ({ from, to }: TextRange) => {
    const source = text.slice(from, to);
    const known = unclaimed.get(source)?.pop();
    // After an edit an entry gets its own copy of the text: a slice would keep that whole version in memory.
    const entry = known ?? readEntry(earlier.length > 0 ? structuredClone(source) : source, countings, options);
    entry.offset = from;
    return entry;
  });
}

function readEntry(source: string, countings: ReadonlyMap<Dialect, Counting>, options: JsonOptions): Entry {
  const faulty = (fault: string): Entry => ({
    source,
    offset: 0,
    passages: [],
    readAs: undefined,
    isEditable: false,
    unread: [],
    sentences: [],
    fault,
  });
  let value: unknown;
  try {
    value = valueOf(source);
  } catch (error) {
    return faulty(source ? `This is not JSON: ${messageOf(error)}.` : "The file ends before its array does.");
  }
  const dialect = dialectOf(value);
  if (!dialect)
    return faulty(
      'A record needs "tokens", a list of strings, or "text", and may have "entities", a list of {"start", "end", "type"}.',
    );

  const counting = countings.get(dialect) ?? dialect.counting;
  const statements = statementsOf(value, dialect, options);
  const unit = statements[0] ? unitOf(statements[0], counting) : counting.unit;
  const [statement] = statements;
  const isOurs = dialect === OUR_DIALECT && counting === dialect.counting;
  const stated = listAt(value, "entities");
  return {
    source,
    offset: 0,
    sentences: [],
    passages: statements.map((one) => passageOf(one, counting)),
    readAs: `${dialect.name}, offsets counted in ${unit}${counting.inclusiveEnds ? " with inclusive ends" : ""}`,
    isEditable:
      isOurs &&
      statements.length === 1 &&
      statement!.labelKeys.every((key) => key === "entities") &&
      stated.every((one) => isFields(one) && "start" in one && "type" in one),
    unread: statements.flatMap(({ unread }) => unread),
  };
}

/** A document that is still as in `earlier` is the same object, so that what was worked out for it can be kept. */
function documentsOf(entries: readonly Entry[], fileName: string, earlier: readonly Document[]): Document[] {
  const documents: { id: string; sentences: JsonSentence[]; prose: string | undefined; isOpen: boolean }[] = [];
  for (const entry of entries) {
    let count = 0;
    for (const passage of entry.passages) {
      const { id = fileName, prose, isPart } = passage;
      let document = documents.at(-1);
      if (!isPart || !document?.isOpen || document.id !== id || typeof document.prose !== typeof prose) {
        documents.push((document = { id, sentences: [], prose: prose === undefined ? undefined : "", isOpen: isPart }));
      }
      const proseBefore = document.prose?.length ?? 0;
      for (const read of passage.sentences) {
        if (entry.sentences[count]?.proseBefore !== proseBefore)
          entry.sentences[count] = new JsonSentence(read, passage, entry, proseBefore);
        document.sentences.push(entry.sentences[count++]!);
      }
      if (prose !== undefined) document.prose += prose;
    }
  }
  return documents.map(({ id, sentences, prose }, index) => {
    const known = earlier[index];
    if (known?.id === id && known.prose === prose && sameItems(known.sentences, sentences)) return known;
    return { id, sentences, ...(prose !== undefined && { prose }), origin: originIn(id) };
  });
}

function problemsOf(entries: readonly Entry[], path: string): Problem[] {
  const reported = new Set<string>();
  const isFaulty = ({ fault, unread, passages }: Entry): boolean =>
    fault !== undefined || unread.length > 0 || passages.some(({ flaws }) => flaws.length > 0);
  return entries.filter(isFaulty).flatMap((entry) => {
    const problem = (code: string, message: string, skipped = true): Problem => ({
      path,
      range: rangeOfEntry(entry),
      severity: "error",
      code,
      message,
      fixes: [],
      skipped,
    });
    const flaws = entry.passages.flatMap((passage) => passage.flaws);
    const unread = entry.unread.filter((key) => !reported.has(key) && reported.add(key));
    return [
      ...(entry.fault ? [problem("malformed-line", entry.fault)] : []),
      ...(flaws.length > 0
        ? [
            problem(
              "bad-entity",
              flaws[0]! + (flaws.length > 1 ? ` This record has ${counted(flaws.length - 1, "more fault")}.` : ""),
            ),
          ]
        : []),
      ...unread.map((key) =>
        problem(
          "unread-labels",
          `The labels in ${quote(key)} are not read, here or below, since the record has others. Remove those that you do not want.`,
          false,
        ),
      ),
    ];
  });
}

/** A counting other than the usual one is only likely, unless the entities' texts bear it out. */
function unprovenCountings(
  sample: Map<Dialect, Statement[]>,
  countings: Map<Dialect, Counting>,
  path: string,
): Problem[] {
  return [...countings].flatMap(([dialect, counting]): Problem[] => {
    const isQuoted = sample.get(dialect)!.some(({ spans }) => spans.some(({ text }) => text !== undefined));
    if (counting === dialect.counting || isQuoted) return [];
    const ends = counting.inclusiveEnds ? "inclusive" : "exclusive";
    const message = `Its offsets fit only if they count ${counting.unit} with ${ends} ends, so all are read that way. If that is wrong, mend those that do not fit.`;
    return [{ path, range: { from: 0, to: 0 }, severity: "warning", code: "offset-convention", message, fixes: [] }];
  });
}

/** A file of which no label could be read must not pass for one without entities. */
function refuseIfNothingRead(documents: readonly Document[], problems: readonly Problem[]): void {
  const hasEntities = documents.some(({ sentences }) =>
    sentences.some(({ entities, discontinuous }) => entities.length + discontinuous.length > 0),
  );
  const cause = problems.find(
    ({ code }) => code === "bad-entity" || (code === "malformed-line" && documents.length === 0),
  );
  if (cause && !hasEntities) throw new Refusal(cause.message, cause.range.from);
}

function extrasOf(entries: readonly Entry[]): Record<string, number> {
  const relations = entries.flatMap(({ source }) =>
    source.includes('"relations"') ? listAt(valueIfAny(source), "relations") : [],
  );
  return {
    "records that were rejected or skipped": entries.filter(({ readAs, passages }) => readAs && passages.length === 0)
      .length,
    relations: relations.flatMap((item) => (Array.isArray(item) && item.every(Array.isArray) ? item : [item])).length,
  };
}
