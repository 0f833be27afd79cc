/** Merges BRAT annotation files by their ids. It needs no text, which git may be merging at the same time. */
import { crosses, overlaps, sameSpan, type Span } from "../corpus/span";
import { idsAfter, parseStandoff, type AnnotationLine } from "../formats/brat/lines";
import { applyEdits, editLines } from "../formats/text";
import { getOrCreate } from "../base/collections";
import { DELETED_AND_CHANGED, Unmergeable, type Clash, type Merged, type Versions } from "./versions";

type Ids = (id: string) => string;

/** Our lines keep their places and ids. Their new ones follow, under fresh ids where we have used the same. */
export function mergeStandoff({ base, ours, theirs }: Versions): Merged {
  const [our, their] = [parseStandoff(ours), parseStandoff(theirs)];
  const ourTexts = new Set(our.annotations.map(({ line }) => line.text));
  const isCommon = ({ line, references }: AnnotationLine): boolean =>
    ourTexts.has(line.text) &&
    references.every(({ text }) =>
      their.annotations.some((each) => each.id.text === text && ourTexts.has(each.line.text)),
    );
  const old = parseStandoff(
    base ??
      their.annotations
        .filter(isCommon)
        .map(({ line }) => line.text)
        .join("\n"),
  );
  const isKnown = (text: string): boolean => [...old.malformed, ...our.malformed].some((line) => line.text === text);
  if (!their.malformed.every(({ text }) => isKnown(text))) throw new Unmergeable("A line is not an annotation.");

  const [inOurs, inTheirs] = [heirsIn(our.annotations, old.annotations), heirsIn(their.annotations, old.annotations)];
  const hasMoved = (heirs: typeof inOurs): boolean => [...heirs].some(([was, now]) => isMoved(was, now));
  const hasSpans = (all: readonly AnnotationLine[], heirs: typeof inOurs): boolean => {
    const kept = new Set([...heirs].flatMap(([was, now]) => (was.line.text === now.line.text ? now : [])));
    return all.some((each) => each.span && !kept.has(each));
  };
  if (
    (hasMoved(inOurs) && hasSpans(their.annotations, inTheirs)) ||
    (hasMoved(inTheirs) && hasSpans(our.annotations, inOurs))
  ) {
    throw new Unmergeable("One side has moved the offsets, so the other side's may no longer fit the text.");
  }

  const rewritten = new Map<AnnotationLine, AnnotationLine | undefined>();
  const added = new Set(their.annotations);
  for (const was of old.annotations) {
    const [mine, yours] = [inOurs.get(was), inTheirs.get(was)];
    const isChanged = (now: AnnotationLine | undefined): boolean => now?.line.text !== was.line.text;
    if (isChanged(yours) && !isChanged(mine)) rewritten.set(mine!, yours);
    else if (isChanged(yours) && mine?.line.text !== yours?.line.text) {
      if (!was.span) throw new Unmergeable(`Both sides have changed ${was.id.text}.`);
      if (!mine || !yours) throw new Unmergeable(DELETED_AND_CHANGED);
      continue; // Two readings of one entity: both stay.
    }
    if (yours) added.delete(yours);
  }
  const kept = our.annotations.filter((each) => !rewritten.has(each));
  const inPlace = [...rewritten.values()].filter((each) => each !== undefined);
  const allIds = [base, ours, theirs].join("\n");
  const { lines, ids } = renumbered([...added], [...kept, ...inPlace], old.annotations, allIds);

  // An id that one side has deleted and the other still refers to.
  const lost = (heirs: typeof inOurs): Set<string> =>
    new Set(old.annotations.filter((was) => !heirs.has(was)).map(({ id }) => id.text));
  const [weLost, theyLost] = [lost(inOurs), lost(inTheirs)];
  const gone = new Set([...rewritten].flatMap(([mine, yours]) => (yours ? [] : mine.id.text)));
  const addedIds = new Set([...added].map(({ id }) => id.text));
  const dangling = [
    ...kept.flatMap(({ references }) => references.filter(({ text }) => theyLost.has(text) && gone.has(text))),
    ...[...added, ...inPlace].flatMap(({ references }) =>
      references.filter(({ text }) => weLost.has(text) && !addedIds.has(text)),
    ),
  ];
  if (dangling[0]) throw new Unmergeable(`One side has deleted ${dangling[0].text}, and the other refers to it.`);

  const replacements = [...rewritten].flatMap(([{ line }, yours]) =>
    yours ? { range: line, newText: spelt(yours, yours.id.text, ids) } : [],
  );
  const deleted = [...rewritten].flatMap(([{ line }, yours]) => (yours ? [] : line));
  const ourNews = kept.filter((each) => !old.annotations.some(({ line }) => line.text === each.line.text));
  return {
    text: applyEdits(ours, [...replacements, ...editLines(ours, deleted, lines)]),
    clashes: clashesBetween(ourNews, [...added, ...inPlace], [...kept, ...inPlace]),
  };
}

/** Mends a file in which both sides of a conflict were kept. A line means the last id of that name above it. */
export function withDistinctIds(text: string): string {
  const { annotations } = parseStandoff(text);
  const seen = new Set<string>();
  const first = annotations.findIndex(({ id }) => id.text !== "*" && seen.size === seen.add(id.text).size);
  if (first < 0) return text;
  const current = new Map<string, string>();
  const ids: Ids = (id) => current.get(id) ?? id;
  const fresh = freshIds(text);
  const taken = new Set(annotations.slice(0, first).map(({ id }) => id.text));
  const byContent = new Map(annotations.slice(0, first).map((each) => [contentOf(each), each.id.text]));
  const referred = new Set(annotations.slice(0, first).flatMap(({ references }) => references.map(({ text }) => text)));
  const repeated: AnnotationLine[] = [];
  const edits = annotations.slice(first).flatMap((each) => {
    const stated = each.id.text;
    const twin = referred.has(stated) && !taken.has(stated) ? undefined : byContent.get(contentOf(each, ids));
    const id = twin ?? (taken.has(stated) && stated !== "*" ? fresh(stated) : stated);
    const newText = spelt(each, id, ids);
    byContent.set(contentOf(each, ids), id);
    current.set(stated, id);
    taken.add(stated);
    if (twin) repeated.push(each);
    return twin ? [] : { range: each.line, newText };
  });
  return applyEdits(text, [
    ...edits,
    ...editLines(
      text,
      repeated.map(({ line }) => line),
    ),
  ]);
}

/** What each old line has become. A freed id may have been given to another annotation, which is no heir. */
function heirsIn(now: readonly AnnotationLine[], old: readonly AnnotationLine[]): Map<AnnotationLine, AnnotationLine> {
  const free = new Set(now);
  const heirs = new Map<AnnotationLine, AnnotationLine>();
  const isAlike = (was: AnnotationLine, each: AnnotationLine): boolean =>
    was.id.text === each.id.text &&
    was.id.text !== "*" &&
    (!was.span || (!!each.span && (overlaps(extentOf(was), extentOf(each)) || isMoved(was, each))));
  for (const isHeir of [(was: AnnotationLine, each: AnnotationLine) => was.line.text === each.line.text, isAlike]) {
    for (const was of old.filter((each) => !heirs.has(each))) {
      const heir = now.find((each) => free.has(each) && isHeir(was, each));
      if (heir && free.delete(heir)) heirs.set(was, heir);
    }
  }
  return heirs;
}

function isMoved(was: AnnotationLine, now: AnnotationLine): boolean {
  return !!was.span && was.span.quoted.text === now.span?.quoted.text && !sameSpan(extentOf(was), extentOf(now));
}

/** The lines to append, less those that are there already, and what the ids of all of them have become. */
function renumbered(
  added: readonly AnnotationLine[],
  present: readonly AnnotationLine[],
  old: readonly AnnotationLine[],
  allIds: string,
): { lines: string[]; ids: Ids } {
  const taken = new Set([...present, ...old].map(({ id }) => id.text));
  const byContent = new Map(present.map((each) => [contentOf(each), each.id.text]));
  const fresh = freshIds(allIds);
  const renamed = new Map<string, string>();
  const ids: Ids = (id) => renamed.get(id) ?? id;
  const waiting = new Set(added);
  const repeated = new Set<AnnotationLine>();
  const name = (each: AnnotationLine): void => {
    if (!waiting.delete(each)) return;
    for (const other of added) if (each.references.some(({ text }) => text === other.id.text)) name(other);
    const [id, twin] = [each.id.text, byContent.get(contentOf(each, ids))];
    if (twin) repeated.add(each);
    renamed.set(id, twin ?? (taken.has(id) && id !== "*" ? fresh(id) : id));
  };
  added.forEach(name);
  return { lines: added.filter((each) => !repeated.has(each)).map((each) => spelt(each, ids(each.id.text), ids)), ids };
}

function freshIds(text: string): Ids {
  const counters = new Map<string, () => string>();
  return ([letter]) => getOrCreate(counters, letter!, () => idsAfter(text, letter!))();
}

function spelt({ line, id, references }: AnnotationLine, newId: string, ids: Ids): string {
  const edits = [id, ...references].map(({ from, to, text }) => ({
    range: { from: from - line.from, to: to - line.from },
    newText: from === id.from ? newId : ids(text),
  }));
  return applyEdits(line.text, edits);
}

function contentOf(annotation: AnnotationLine, ids: Ids = (id) => id): string {
  return spelt(annotation, annotation.id.text[0]!, ids).trimEnd();
}

function extentOf({ span }: AnnotationLine): Span {
  return { start: span!.fragments[0]!.start, end: span!.fragments.at(-1)!.end };
}

function clashesBetween(
  ours: readonly AnnotationLine[],
  theirs: readonly AnnotationLine[],
  present: readonly AnnotationLine[],
): Clash[] {
  const nameOf = ({ type, span }: AnnotationLine): string => `${type.text}: ${span!.quoted.text}`;
  const isOursToo = (yours: AnnotationLine): boolean =>
    present.some((each) => each !== yours && contentOf(each) === contentOf(yours));
  return theirs.flatMap((yours) => {
    if (!yours.span || isOursToo(yours)) return [];
    const mine = ours.find(
      (each) => each.span && [crosses, sameSpan].some((are) => are(extentOf(each), extentOf(yours))),
    );
    return mine ? { ours: nameOf(mine), theirs: nameOf(yours), isKept: true } : [];
  });
}
