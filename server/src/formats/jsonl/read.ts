import { basename } from "node:path";
import { commonest, getOrCreate, groupBy, sameItems } from "../../base/collections";
import { messageOf } from "../../base/errors";
import { originIn, type Document, type TextRange } from "../../corpus/document";
import type { AnnotatedFile, Problem, ReadOptions } from "../annotatedFile";
import { sentenceAt } from "../changes";
import { Refusal } from "../limits";
import { counted, quote } from "../wording";
import { countingOf, doubtAbout, unitOf } from "./counting";
import { dialectOf, OUR_DIALECT, type Counting, type Dialect } from "./dialects";
import { entriesOf, startsLikeJson, valueIfAny, valueOf } from "./entries";
import { JsonSentence, rangeOfEntry, type Entry } from "./entry";
import { extrasOf, taskOf } from "./extras";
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
/** As JSON spells them: emoji and their like, anything else beyond ASCII, and CRLF. */
const COUNTED_DIFFERENTLY = [/[\uD800-\uDBFF]|\\u[dD][89abAB]/, /[\x80-\uFFFF]|\\u/, /\\r\\n/];

/** Whether its records have labels or tokens, only text, or neither. A half-annotated file may have its labels last. */
export function jsonContentOf(text: string): "labels" | "text" | undefined {
  let [hasText, count] = [false, 0];
  for (const range of startsLikeJson(text) ? entriesOf(text) : []) {
    const { statements } = statementsAt(text, range, {});
    if (statements.some(({ isLabelled }) => isLabelled)) return "labels";
    hasText ||= statements.length > 0;
    if (!hasText && (++count === MOST_SAMPLED || range.to > LONGEST_SAMPLE)) break;
  }
  return hasText ? "text" : undefined;
}

/** Neighbouring records with the same `doc_id` are one document. */
export function readJson(path: string, text: string, options: ReadOptions, previous?: AnnotatedFile): JsonFile {
  const ranges = [...entriesOf(text)];
  const sample = sampleOf(text, ranges, options);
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
  const entries = readEntries(text, ranges, countings, options, earlier?.entries ?? []);
  const documents = documentsOf(entries, basename(path), earlier?.documents ?? []);
  const problems = [...countingProblems(sample, countings, path), ...problemsOf(entries, path)];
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
    extras: (keepsTasks) => extrasOf(entries, keepsTasks),
    taskOf: (documentIndex) => taskOf((documents[documentIndex]!.sentences[0] as JsonSentence | undefined)?.entry),
  };
}

function statementsAt(
  text: string,
  { from, to }: TextRange,
  options: JsonOptions,
): { dialect?: Dialect; statements: Statement[] } {
  const value = valueIfAny(text.slice(from, to));
  const dialect = dialectOf(value);
  return { dialect, statements: dialect ? statementsOf(value, dialect, options) : [] };
}

/** The first records, and for each kind of character that tools count differently the first that have one. */
function sampleOf(text: string, ranges: readonly TextRange[], options: JsonOptions): Map<Dialect, Statement[]> {
  const chosen = new Set<TextRange>();
  for (const kind of [/^/, ...COUNTED_DIFFERENTLY].filter((each) => each.test(text))) {
    let [count, length] = [0, 0];
    for (const range of ranges) {
      if (!kind.test(text.slice(range.from, range.to))) continue;
      chosen.add(range);
      if (++count === MOST_SAMPLED || (length += range.to - range.from) > LONGEST_SAMPLE) break;
    }
  }
  const sample = new Map<Dialect, Statement[]>();
  for (const range of chosen) {
    const { dialect, statements } = statementsAt(text, range, options);
    if (dialect) getOrCreate(sample, dialect, () => []).push(...statements.slice(0, MOST_SAMPLED));
  }
  return sample;
}

function readEntries(
  text: string,
  ranges: readonly TextRange[],
  countings: ReadonlyMap<Dialect, Counting>,
  options: JsonOptions,
  earlier: readonly Entry[],
): Entry[] {
  const unclaimed = groupBy(earlier.toReversed(), ({ source }) => source);
  return ranges.map(({ from, to }) => {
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
          `The labels in ${quote(key)} are not read, here or below. Put those that you want in one list of {"start", "end", "type"} under "entities", and remove the rest.`,
          false,
        ),
      ),
    ];
  });
}

function countingProblems(
  sample: Map<Dialect, Statement[]>,
  countings: Map<Dialect, Counting>,
  path: string,
): Problem[] {
  return [...countings].flatMap(([dialect, counting]): Problem[] => {
    const message = doubtAbout(counting, sample.get(dialect)!, dialect.counting);
    return message
      ? [{ path, range: { from: 0, to: 0 }, severity: "warning", code: "offset-convention", message, fixes: [] }]
      : [];
  });
}

/** A file of which no label could be read must not pass for one without entities. */
function refuseIfNothingRead(documents: readonly Document[], problems: readonly Problem[]): void {
  const hasEntities = documents.some(({ sentences }) =>
    sentences.some(({ entities, discontinuous }) => entities.length + discontinuous.length > 0),
  );
  const cause = problems.find(
    ({ code }) =>
      code === "bad-entity" || code === "unread-labels" || (code === "malformed-line" && documents.length === 0),
  );
  if (cause && !hasEntities) throw new Refusal(cause.message, cause.range.from);
}
