import type { Task } from "../annotatedFile";
import { quote } from "../wording";
import { dialectOf } from "./dialects";
import { valueIfAny } from "./entries";
import type { Entry } from "./entry";
import { isFields, KEYS, listAt, type Fields } from "./fields";
import { isRegion, partsOfTask } from "./labelStudio";
import { statementsOf } from "./statement";

/** Keys that only say again what was read, or that are counted by themselves. */
const OF_RECORD = new Set(["doc_key", "answer", "spaces", "relations"]);
const OF_SPAN = new Set([...Object.values(KEYS).flat(), "id", "score", "answer", "token_start", "token_end"]);

/** What the records hold besides texts, ids and entities. A target that `keepsTasks` is given `taskOf` each text. */
export function extrasOf(entries: readonly Entry[], keepsTasks = false): Record<string, number> {
  const names = new Set<string>();
  const counts = { "records that were rejected or skipped": 0, relations: 0 };
  let withOthers = 0;
  for (const entry of entries) {
    if (entry.readAs && entry.passages.length === 0) counts["records that were rejected or skipped"]++;
    if (entry.passages.length === 0) continue;
    const record = valueIfAny(entry.source) as Fields;
    for (const item of listAt(record, "relations"))
      counts.relations += Array.isArray(item) && item.every(Array.isArray) ? item.length : 1;
    const { fields, ofLabels } = partsOf(record, entry);
    const lost = [...(keepsTasks && isOneText(entry) ? [] : filledKeys(fields)), ...ofLabels];
    for (const name of lost) names.add(name);
    withOthers += Number(lost.length > 0);
  }
  return { ...counts, [`records with other fields: ${[...names].map(quote).join(", ")}`]: withOthers };
}

/** A task of Label Studio is itself. Of another tool's record, the other fields become the data. */
export function taskOf(entry: Entry | undefined): Task | undefined {
  return entry && isOneText(entry) ? partsOf(valueIfAny(entry.source) as Fields, entry).task : undefined;
}

function isOneText({ passages }: Entry): boolean {
  return passages.length === 1 && !passages[0]!.isPart && passages[0]!.sentences.length > 0;
}

function partsOf(record: Fields, { passages }: Entry): { fields: Fields; ofLabels: string[]; task: Task } {
  const dialect = dialectOf(record)!;
  if (dialect.name === "Label Studio") return partsOfLabelStudio(record, passages[0]!.prose);
  const flat = dialect.flatten?.(record)[0] ?? record;
  const { otherKeys, labelKeys } = statementsOf(record, dialect, {})[0]!;
  const fields = Object.fromEntries(otherKeys.filter((key) => !OF_RECORD.has(key)).map((key) => [key, flat[key]]));
  const spans = labelKeys.flatMap((key) => listAt(flat, key)).filter(isFields);
  return { fields, ofLabels: spans.flatMap(filledKeys).filter((key) => !OF_SPAN.has(key)), task: { data: fields } };
}

function partsOfLabelStudio(record: Fields, text: string | undefined): ReturnType<typeof partsOf> {
  const { all, annotation, prediction } = partsOfTask(record);
  const source = annotation ?? prediction ?? {};
  const results = listAt(source, "result").filter(isFields);
  const region = results.find(isRegion);
  const fields = without(record, "data", "annotations", "completions", "predictions");
  const data = record.data as Fields;
  const textKey = Object.keys(data).find((key) => data[key] === text)!;
  return {
    fields: { ...without(fields, "id"), ...without(data, textKey, "doc_id") },
    ofLabels: [
      ...filledKeys(without(source, "result", "score")),
      ...results.filter((result) => !isRegion(result)).map(({ type }) => String(type)),
      ...(all.length > 1 ? ["annotations"] : []),
      ...(annotation && prediction ? ["predictions"] : []),
    ],
    task: {
      fields,
      data,
      names: region?.from_name ? { from_name: region.from_name, to_name: region.to_name } : undefined,
    },
  };
}

function without(fields: Fields, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

function filledKeys(fields: Fields): string[] {
  return Object.keys(fields).filter((key) => !/^(?:null|false|""|\[]|\{})$/.test(JSON.stringify(fields[key] ?? null)));
}
