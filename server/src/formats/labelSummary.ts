import { between, sharedEnds, withMiddle } from "../base/collections";
import type { Document } from "../corpus/document";

export interface DocumentSummary {
  /** How many entities each type has. */
  readonly types: ReadonlyMap<string, number>;
  /** The indexes of the sentences in which some overlap. */
  readonly overlapping: readonly number[];
}

export interface LabelSummary {
  /** Commonest first. */
  readonly types: ReadonlyMap<string, number>;
  readonly byDocument: readonly DocumentSummary[];
}

const summaries = new WeakMap<readonly Document[], LabelSummary>();

/** An edit leaves the other documents of a column file as they are, so only those that differ from `earlier` are read. */
export function summariseLabels(documents: readonly Document[], earlier: readonly Document[] = []): LabelSummary {
  const known = summaries.get(earlier);
  const before = known?.byDocument ?? [];
  const shared = sharedEnds(known ? earlier : [], documents);
  const added = between(documents, shared).map(summariseDocument);

  const counts = new Map(known?.types);
  const count = (some: readonly DocumentSummary[], sign: 1 | -1): void => {
    for (const { types } of some) types.forEach((n, type) => counts.set(type, (counts.get(type) ?? 0) + sign * n));
  };
  count(between(before, shared), -1);
  count(added, +1);
  const types = [...counts].filter(([, n]) => n > 0).sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
  const summary = { types: new Map(types), byDocument: withMiddle(before, shared, added) };
  summaries.set(documents, summary);
  return summary;
}

function summariseDocument({ sentences }: Document): DocumentSummary {
  const types = new Map<string, number>();
  const overlapping: number[] = [];
  sentences.forEach(({ entities }, sentenceIndex) => {
    for (const { type } of entities) types.set(type, (types.get(type) ?? 0) + 1);
    const overlaps = entities.some(({ start }, index) => index > 0 && start < entities[index - 1]!.end);
    if (overlaps) overlapping.push(sentenceIndex);
  });
  return { types, overlapping };
}
