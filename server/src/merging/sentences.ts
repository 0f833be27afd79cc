/** Merges column and JSON files: the labels sentence by sentence, and all else as git would. */
import { groupBy, sameItems } from "../base/collections";
import type { SentenceAddress } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { hasEntity, crosses, overlaps, sameEntity, sameSpan, type Entity } from "../corpus/span";
import type { AnnotatedFile, Change } from "../formats/annotatedFile";
import { entityAfter } from "../formats/changes";
import { applyEdits } from "../formats/text";
import { mergeLines } from "./git";
import { DELETED_AND_CHANGED, Unmergeable, type Clash, type Merged, type Versions } from "./versions";

interface Located {
  readonly at: SentenceAddress;
  readonly tokens: readonly string[];
  readonly entities: readonly Entity[];
}

interface Reading {
  readonly text: string;
  readonly file: AnnotatedFile;
  readonly byWords: ReadonlyMap<string, readonly Located[]>;
}

/** A sentence that all versions have, and whose labels some side has changed. */
interface Relabelled extends Readonly<Record<keyof Versions, readonly Entity[]>> {
  readonly words: string;
  readonly copy: number;
}

/** Takes both sides' changes of labels out, lets git merge what is left, and puts them all back in. */
export function mergeSentences(versions: Versions, open: (text: string) => AnnotatedFile): Merged {
  const read = (text: string): Reading => readingOf(text, open(text));
  const ancestor = versions.base === undefined ? undefined : read(versions.base);
  const [ours, theirs] = [read(versions.ours), read(versions.theirs)];
  const relabelled = relabelledIn(ancestor, ours, theirs);
  if (relabelled.some(isDeletedAndChanged)) throw new Unmergeable(DELETED_AND_CHANGED);
  const reverted = (side: Reading): string => {
    const { text, refused } = withLabels(side, relabelled, ({ base }) => base);
    if (refused[0]) throw new Unmergeable(refused[0].reason);
    return text;
  };
  const [ourRest, theirRest] = [reverted(ours), reverted(theirs)];
  const rest = ancestor ? mergeLines(ancestor.text, ourRest, theirRest) : ourRest === theirRest ? ourRest : undefined;
  if (rest === undefined) throw new Unmergeable("Both sides have changed more than labels in the same place.");

  // A JSON entity can have fields of its own, which writing it anew would lose.
  const losesFields = (side: Reading, text: string, name: "ours" | "theirs"): boolean =>
    withLabels(read(text), relabelled, (each) => each[name]).text.replace(/\s/g, "").length <
    side.text.replace(/\s/g, "").length;
  if (
    ours.file.format === "jsonl" &&
    (losesFields(ours, ourRest, "ours") || losesFields(theirs, theirRest, "theirs"))
  ) {
    throw new Unmergeable("A new entity has fields that a merge of labels would lose.");
  }

  const merged = read(rest);
  const { text, refused } = withLabels(merged, relabelled, ({ base, ours, theirs }) => [
    ...ours.filter((label) => hasEntity(theirs, label) || !hasEntity(base, label)),
    ...theirs.filter((label) => !hasEntity(ours, label) && !hasEntity(base, label)),
  ]);
  const stuck = refused.find(({ change }) => change.kind !== "add");
  if (stuck) throw new Unmergeable(stuck.reason);
  const clashes = relabelled.flatMap((each) => {
    const { at, tokens } = merged.byWords.get(each.words)![each.copy]!;
    const leftOut = refused.flatMap(({ change }) => (change.at === at ? entityAfter(change)! : []));
    return clashesIn(each, leftOut, ({ start, end, type }) => `${type}: ${tokens.slice(start, end).join(" ")}`);
  });
  return { text, clashes };
}

/** Gives all three versions the lines that only one side has changed. Safe where each line is a whole record. */
export function withLoneChanges(versions: Versions): Versions {
  const [base, ours, theirs] = [versions.base ?? "", versions.ours, versions.theirs].map((text) =>
    text.split("\n"),
  ) as [string[], string[], string[]];
  const isInStep = (side: readonly string[]): boolean => {
    const known = new Set(base);
    return side.length === base.length && side.every((line, at) => line === base[at] || !known.has(line));
  };
  if (versions.base === undefined || !isInStep(ours) || !isInStep(theirs)) return versions;
  const agreed = base.map((line, at) =>
    ours[at] === line ? theirs[at] : [line, ours[at]].includes(theirs[at]) ? ours[at] : undefined,
  );
  const joined = (side: readonly string[]): string => side.map((line, at) => agreed[at] ?? line).join("\n");
  return { base: joined(base), ours: joined(ours), theirs: joined(theirs) };
}

function readingOf(text: string, file: AnnotatedFile): Reading {
  const all = file.documents.flatMap(({ sentences }, documentIndex) =>
    sentences.map(({ tokens, entities }, sentenceIndex) => ({
      at: { documentIndex, sentenceIndex },
      tokens,
      entities,
    })),
  );
  return { text, file, byWords: groupBy(all, fingerprintOf) };
}

/** Without an ancestor, a label that only one side has is taken to be new. */
function relabelledIn(ancestor: Reading | undefined, our: Reading, their: Reading): Relabelled[] {
  return [...our.byWords].flatMap(([words, copies]) => {
    if ([their, ancestor ?? our].some(({ byWords }) => byWords.get(words)?.length !== copies.length)) return [];
    return copies.flatMap(({ entities: ours }, copy) => {
      const theirs = their.byWords.get(words)![copy]!.entities;
      const base = ancestor?.byWords.get(words)![copy]!.entities ?? ours.filter((label) => hasEntity(theirs, label));
      const isUntouched = [ours, theirs].every((side) => sameItems(side, base, sameEntity));
      return isUntouched ? [] : { words, copy, base, ours, theirs };
    });
  });
}

function isDeletedAndChanged({ base, ours, theirs }: Relabelled): boolean {
  const replaces = (side: readonly Entity[], old: Entity): boolean =>
    side.some((label) => !hasEntity(base, label) && overlaps(label, old));
  return base.some(
    (old) => !hasEntity(ours, old) && !hasEntity(theirs, old) && replaces(ours, old) !== replaces(theirs, old),
  );
}

function withLabels(
  { text, file, byWords }: Reading,
  sentences: readonly Relabelled[],
  wantedIn: (sentence: Relabelled) => readonly Entity[],
): { text: string; refused: readonly { change: Change; reason: string }[] } {
  const changes = sentences.flatMap((sentence): Change[] => {
    const found = byWords.get(sentence.words)?.[sentence.copy];
    if (!found) throw new Unmergeable("A sentence that was labelled has changed.");
    const [{ at, entities }, wanted] = [found, wantedIn(sentence)];
    const leaving = new Set(entities.filter((label) => !hasEntity(wanted, label)));
    const arriving = wanted
      .filter((label) => !hasEntity(entities, label))
      .map((label): Change => {
        const entity = [...leaving].find((old) => sameSpan(old, label));
        return entity && leaving.delete(entity)
          ? { kind: "replace", at, entity, by: label }
          : { kind: "add", at, entity: label };
      });
    return [...[...leaving].map((entity): Change => ({ kind: "remove", at, entity })), ...arriving];
  });
  const { edits, refused } = changes.length > 0 ? file.plan(changes) : { edits: [], refused: [] };
  return { text: applyEdits(text, edits), refused };
}

function clashesIn(
  { base, ours, theirs }: Relabelled,
  leftOut: readonly Entity[],
  name: (label: Entity) => string,
): Clash[] {
  const newIn = (side: readonly Entity[], other: readonly Entity[]): Entity[] =>
    side.filter((label) => !hasEntity(base, label) && !hasEntity(other, label));
  const mine = newIn(ours, theirs);
  return [...newIn(theirs, ours), ...leftOut.filter((label) => hasEntity(ours, label))].flatMap((label) => {
    const rival = mine.find((each) => each !== label && (crosses(each, label) || sameSpan(each, label)));
    const isKept = !hasEntity(leftOut, label);
    return rival || !isKept ? { ours: rival && name(rival), theirs: name(label), isKept } : [];
  });
}
