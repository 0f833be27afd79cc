import { getNodeValue, type Node } from "jsonc-parser";
import { groupBy, sharedEnds } from "../../base/collections";
import { spanText, type Document, type TextRange } from "../../corpus/document";
import { compareEntities, sameEntity, sameSpan, type Entity } from "../../corpus/span";
import type { Change, EditPlan, TextEdit } from "../annotatedFile";
import { entityAfter, flawIn, sentenceAt } from "../changes";
import { shift } from "../conll/rows";
import { sortEdits } from "../text";
import { propertyOf, rangeOfEntry, treeOf, type JsonSentence } from "./entry";
import type { Fields } from "./fields";
import { characterOffsets, toJson } from "./write";

const NOT_EDITED = "Nestling edits only its own form of JSON. Convert the file with --to jsonl to edit it.";

/** One item of `entities`, with its text in the file. */
interface Item {
  readonly fields: Fields & Entity;
  readonly source: string;
}

/** Only the items that change are written anew. Adding an entity that the line has as a suggestion takes its score away. */
export function planJson(documents: readonly Document[], changes: readonly Change[]): EditPlan {
  const refused: { change: Change; reason: string }[] = [];
  const possible = changes.filter((change) => {
    const reason =
      flawIn(change, documents) ??
      ((sentenceAt(documents, change.at) as JsonSentence).entry.isEditable ? undefined : NOT_EDITED);
    if (reason) refused.push({ change, reason });
    return !reason;
  });
  const bySentence = groupBy(possible, ({ at }) => sentenceAt(documents, at) as JsonSentence);
  const edits = [...bySentence].flatMap(([sentence, group]) =>
    editsFor(documents[group[0]!.at.documentIndex]!, sentence, group),
  );
  return { edits: sortEdits(edits), refused, warnings: [] };
}

export function entityRanges(sentence: JsonSentence | undefined, entity: Entity): TextRange[] {
  if (!sentence?.entry.isEditable) return sentence ? [rangeOfEntry(sentence.entry)] : [];
  const nodes = propertyOf(treeOf(sentence.entry), "entities")?.children![1]!.children ?? [];
  return nodes
    .filter((node) => states(getNodeValue(node) as Item["fields"], entity))
    .map((node) => shift(rangeOf(node), sentence.entry.offset));
}

function rangeOf({ offset, length }: Node): TextRange {
  return { from: offset, to: offset + length };
}

function states({ start, end, type }: Item["fields"], entity: Entity): boolean {
  return sameEntity({ start: Number(start), end: Number(end), type: String(type).trim().normalize() }, entity);
}

function editsFor(document: Document, sentence: JsonSentence, changes: readonly Change[]): TextEdit[] {
  const { source, offset } = sentence.entry;
  const record = treeOf(sentence.entry);
  const list = propertyOf(record, "entities")?.children![1];
  const nodes = list?.children ?? [];
  const gap = /^\{\s*"[^"]*": /.test(source) ? " " : "";
  const itemOf = (fields: Item["fields"]): Item => ({ fields, source: toJson(fields, gap) });
  let items: Item[] = nodes.map((node) => ({
    fields: getNodeValue(node) as Item["fields"],
    source: source.slice(node.offset, node.offset + node.length),
  }));

  const model = items[0]?.fields;
  const placeOf = ({ start, end }: Entity, like: Fields | undefined): Fields => ({
    ...((like ? "text" in like : propertyOf(record, "doc_id")) && {
      text: spanText(document, sentence, { start, end }),
    }),
    ...(sentence.proseRanges &&
      (!like || "start_char" in like) &&
      characterOffsets(document, sentence, { start, end })),
  });
  for (const change of changes.toSorted((a, b) => Number(a.kind === "add") - Number(b.kind === "add"))) {
    const after = entityAfter(change);
    const isOld = ({ fields }: Item): boolean => change.kind !== "add" && states(fields, change.entity);
    const isWanted = ({ fields }: Item): boolean => !!after && states(fields, after);
    const old = items.find(isOld);
    if (!after || items.some(isWanted)) {
      const asLabel = (item: Item): Item =>
        isWanted(item) && "score" in item.fields ? itemOf({ ...item.fields, score: undefined }) : item;
      items = items.filter((item) => isWanted(item) || !isOld(item)).map(asLabel);
      continue;
    }
    const { start, end, type } = after;
    if (old) {
      const moved = sameSpan(old.fields, after) ? {} : placeOf(after, old.fields);
      const changed = itemOf({ ...old.fields, start, end, type, ...moved, score: undefined });
      items = items.flatMap((item) => (item === old ? changed : isOld(item) ? [] : item));
    } else {
      const next = items.findIndex(({ fields }) => compareEntities(fields, after) > 0);
      const added = itemOf(inOrderOf(model, { start, end, type, ...placeOf(after, model) }));
      items = items.toSpliced(next < 0 ? items.length : next, 0, added);
    }
  }

  const sources = items.map((item) => item.source);
  const [first, second] = nodes;
  if (first && items.length > 0) {
    const lead = source.slice(list!.offset + 1, first.offset);
    const comma = second ? source.slice(rangeOf(first).to, second.offset) : `,${lead || gap}`;
    return narrowed({ from: first.offset, to: rangeOf(nodes.at(-1)!).to }, sources.join(comma), source, offset);
  }
  const whole = `[${sources.join(`,${gap}`)}]`;
  if (list) return narrowed(rangeOf(list), whole, source, offset);
  const end = rangeOf(record.children!.at(-1)!).to;
  return narrowed({ from: end, to: end }, `,${gap}"entities":${gap}${whole}`, source, offset);
}

/** With its keys in the order of its neighbour's. */
function inOrderOf(model: Fields | undefined, fields: Item["fields"]): Item["fields"] {
  return { ...Object.fromEntries(Object.keys(model ?? {}).map((key) => [key, undefined])), ...fields };
}

/** The edit without the characters at either end that stay. */
function narrowed({ from, to }: TextRange, newText: string, source: string, offset: number): TextEdit[] {
  const [before, after] = [[...source.slice(from, to)], [...newText]];
  const { head, tail } = sharedEnds(before, after);
  if (head === before.length && head === after.length) return [];
  const start = offset + from + before.slice(0, head).join("").length;
  const range = { from: start, to: start + before.slice(head, before.length - tail).join("").length };
  return [{ range, newText: after.slice(head, after.length - tail).join("") }];
}
