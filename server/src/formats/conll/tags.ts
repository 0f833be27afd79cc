import { continues, prefixAt, startsWithInside, type Tag } from "../../corpus/schemes";
import { refuseDepth } from "../limits";
import type { Fault, Labels, Layered, Notation, Spelling } from "./notation";
import { isO, spellTag, splitLabel, tagsIn } from "./tagStyle";

/** `B-ORG`, in layers that are columns or are joined in one cell. */
export const tagNotation: Notation = {
  name: "tags",
  accepts: (label, style) => tagsIn(label, style) !== undefined,
  decode,
  encode,
};

/** NEMO's `O^B-ORG`: the tags of a word's morphemes, one after another. An entity takes every word that it touches. */
export const morphemeNotation: Notation = {
  name: "morpheme tags",
  accepts: (label, style) => tagNotation.accepts(label, style),
  decode([labels], spelling) {
    const morphemes = morphemesOf(labels!, spelling);
    const { entities } = decode([morphemes.map(({ label }) => label)], spelling);
    const widened = entities.map((entity) => ({
      ...entity,
      start: morphemes[entity.start]!.tokenIndex,
      end: morphemes[entity.end - 1]!.tokenIndex + 1,
    }));
    return { entities: widened, faults: [] };
  },
};

export function morphemesOf(labels: readonly string[], { style }: Spelling): { label: string; tokenIndex: number }[] {
  return labels.flatMap((joined, tokenIndex) =>
    splitLabel(joined, style).flatMap((label, index) => (index % 2 === 0 ? { label, tokenIndex } : [])),
  );
}

/** A tag where it stands: its label column, and its position among the tags of that cell. */
interface Placed {
  readonly tag: Tag;
  readonly column: number;
  readonly position: number;
}

/** An entity while it is read, with a tag for each of its tokens. */
interface Run {
  readonly start: number;
  readonly placed: Placed[];
}

const layerOf = ({ column, position }: Placed): number => column + position;

function decode(labels: Labels, spelling: Spelling): { entities: Layered[]; faults: Fault[] } {
  const entities: Layered[] = [];
  const faults: Fault[] = [];
  const lastInLayer: Layered[] = [];
  for (const { start, placed } of runsIn(labels, spelling)) {
    // Where tags are sorted by name, a new entity may push aside one that is under way.
    let layer = layerOf(placed[0]!);
    while ((lastInLayer[layer]?.end ?? 0) > start) layer++;
    const entity = { start, end: start + placed.length, type: placed[0]!.tag.type, layer };
    const fault = firstFault(entity, placed, lastInLayer[layer], labels, spelling);
    if (fault) faults.push(fault);
    entities.push(entity);
    lastInLayer[layer] = entity;
  }
  return { entities, faults: faults.sort((a, b) => a.column - b.column) };
}

function runsIn(labels: Labels, { scheme, style }: Spelling): Run[] {
  const runs: Run[] = [];
  // An entity may move between layers, as others end or as tags are sorted. Where I- also starts one, it cannot.
  const mayMove = !startsWithInside(scheme);
  let open: Run[] = [];
  for (let tokenIndex = 0; tokenIndex < labels[0]!.length; tokenIndex++) {
    let here: Run[] | undefined;
    for (let column = 0; column < labels.length; column++) {
      const label = labels[column]![tokenIndex]!;
      const tags = label === "O" ? undefined : tagsIn(label, style);
      for (let position = 0; tags && position < tags.length; position++) {
        const tag = tags[position];
        if (!tag) continue;
        const next = { tag, column, position };
        let run = claim(open, next, mayMove);
        if (run) run.placed.push(next);
        else runs.push((run = { start: tokenIndex, placed: [next] }));
        if (here) refuseDepth(here.push(run));
        else here = [run];
      }
    }
    if (here || open.length > 0) open = here ?? [];
  }
  return runs;
}

/** Takes the run that a tag continues out of `open`: the first in its layer or a later one, or else in an earlier one. */
function claim(open: Run[], next: Placed, mayMove: boolean): Run | undefined {
  let found = -1;
  for (let index = 0; index < open.length; index++) {
    const last = open[index]!.placed.at(-1)!;
    const shift = layerOf(last) - layerOf(next);
    if (!continues(last.tag, next.tag) || (shift !== 0 && !mayMove)) continue;
    if (shift >= 0 || found < 0) found = index;
    if (shift >= 0) break;
  }
  return found < 0 ? undefined : found === 0 ? open.shift() : open.splice(found, 1)[0];
}

function firstFault(
  entity: Layered,
  placed: readonly Placed[],
  previous: Layered | undefined,
  labels: Labels,
  { scheme, style }: Spelling,
): Fault | undefined {
  const around = { followsSameType: follows(previous, entity), isInner: entity.layer > 0 };
  const prefixFor = (offset: number): string => prefixAt(scheme, entity, entity.start + offset, around);
  // Other tools start an inner IOB1 entity with I-, which is as clear as our B-.
  const isFree = (offset: number): boolean => offset === 0 && around.isInner && startsWithInside(scheme);
  const offset = placed.findIndex(({ tag }, i) => tag.prefix !== "" && tag.prefix !== prefixFor(i) && !isFree(i));
  if (offset < 0) return undefined;

  const tokenIndex = entity.start + offset;
  const { tag, column, position } = placed[offset]!;
  const expected = spellTag(prefixFor(offset), entity.type, style);
  const repairs = [expected];
  if (offset === 0 && tag.role !== "begin" && tag.role !== "single" && previous?.end === entity.start) {
    if (previous.type !== entity.type) repairs.push(spellTag(tag.prefix, previous.type, style));
  }
  const isStart = offset === 0 && (placed.length > 1 || tag.role !== "begin" || startsWithInside(scheme));
  const action = isStart ? "start" : offset === placed.length - 1 ? "end" : "continue";
  return {
    column,
    tokenIndex,
    entity,
    code: "illegal-transition",
    message: `${spellTag(tag.prefix, tag.type, style)} cannot ${action} an entity here under ${scheme}. It is read as ${expected}.`,
    repairs: repairs.map((repair) =>
      splitLabel(labels[column]![tokenIndex]!, style)
        .with(2 * position, repair)
        .join(""),
    ),
  };
}

function follows(previous: Layered | undefined, entity: Layered): boolean {
  return previous?.end === entity.start && previous.type === entity.type;
}

/** Layers past the last column are joined to it. */
function encode(entities: readonly Layered[], tokenCount: number, spelling: Spelling): string[][] {
  const { style } = spelling;
  const lastColumn = spelling.blanks.length - 1;
  const stacks = spelling.blanks.map(() => new Array<string[] | undefined>(tokenCount).fill(undefined));
  const lastInLayer: Layered[] = [];
  for (const entity of entities.toSorted((a, b) => a.start - b.start)) {
    const column = Math.min(entity.layer, lastColumn);
    const around = { followsSameType: follows(lastInLayer[entity.layer], entity), isInner: entity.layer > 0 };
    for (let tokenIndex = entity.start; tokenIndex < entity.end; tokenIndex++) {
      const tag = spellTag(prefixAt(spelling.scheme, entity, tokenIndex, around), entity.type, style);
      (stacks[column]![tokenIndex] ??= [])[entity.layer - column] = tag;
    }
    lastInLayer[entity.layer] = entity;
  }
  return stacks.map((cells, column) => {
    const blank = spelling.blanks[column]!;
    // A list of tags with spaces between has no layers, and so no gaps to fill.
    const gap = style.joiner === " " ? [] : isO(blank) ? blank : "O";
    return cells.map((stack) => (stack ? [...stack].flatMap((tag) => tag ?? gap).join(style.joiner) : blank));
  });
}
