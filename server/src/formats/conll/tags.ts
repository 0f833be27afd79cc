import { continues, parseTag, prefixAt, startsWithInside, UNTYPED, type Tag } from "../../corpus/schemes";
import { refuseDepth } from "../limits";
import type { Fault, Labels, Layered, Notation, Spelling } from "./notation";

/** `B-ORG`, in layers that are columns or are joined by pipes. */
export const tagNotation: Notation = {
  name: "tags",
  accepts: (label, style) => tagsIn(label, style) !== undefined,
  decode,
  encode,
};

type Stack = readonly (Tag | undefined)[];

const NO_TAGS: Stack = [];
const MOST_REMEMBERED = 10_000;
const remembered = new Map<string, Stack | undefined>();

export function isOutside(label: string): boolean {
  return label === "O" || label === "_" || label === "-" || label === "*" || label === "";
}

/** The tags of one cell, or undefined if it holds something else. */
export function tagsIn(label: string, style: Spelling["style"]): Stack | undefined {
  if (isOutside(label)) return NO_TAGS;
  const key = style === "type-only" ? ` ${label}` : label;
  if (!remembered.has(key)) {
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    // A copy, because a slice would keep the whole file in memory.
    remembered.set(structuredClone(key), parseStack(structuredClone(label), style));
  }
  return remembered.get(key);
}

function parseStack(label: string, style: Spelling["style"]): Stack | undefined {
  const parts = label.split("|");
  const bare = (type: string): Tag | undefined =>
    style === "type-only" && /^\p{L}\S*$/u.test(type) ? { prefix: "", role: "inside", type } : undefined;
  const stack = parts.map((part) => (part === "O" ? undefined : (parseTag(part) ?? bare(part))));
  return stack.every((tag, index) => tag !== undefined || parts[index] === "O") ? stack : undefined;
}

/** An entity while it is read, with each token's tag and that tag's position in its cell. */
interface Run {
  readonly start: number;
  readonly tags: Tag[];
  readonly positions: number[];
}

function decode(labels: Labels, spelling: Spelling): { entities: Layered[]; faults: Fault[] } {
  const entities: Layered[] = [];
  const faults: Fault[] = [];
  labels.forEach((cells, column) => {
    const lastInLayer: Layered[] = [];
    for (const run of runsIn(cells, spelling)) {
      const { start, tags, positions } = run;
      const entity = { start, end: start + tags.length, type: tags[0]!.type, layer: column + positions[0]! };
      const fault = firstFault(entity, run, lastInLayer[entity.layer], cells, spelling);
      if (fault) faults.push({ ...fault, column, entity });
      entities.push(entity);
      lastInLayer[entity.layer] = entity;
    }
  });
  return { entities, faults };
}

function runsIn(cells: readonly string[], { scheme, style }: Spelling): Run[] {
  const runs: Run[] = [];
  let open: (Run | undefined)[] = [];
  for (let tokenIndex = 0; tokenIndex < cells.length; tokenIndex++) {
    const stack = tagsIn(cells[tokenIndex]!, style) ?? NO_TAGS;
    if (stack.length === 0 && open.length === 0) continue;
    refuseDepth(stack.length);
    const before = open;
    open = stack.map((tag, position) => {
      if (!tag) return undefined;
      // Where entities cross, Straková et al. move a tag to the left once the entity before it has ended.
      const reach = startsWithInside(scheme) ? position : before.length;
      const from = before.findIndex((run, i) => i >= position && i <= reach && continues(run?.tags.at(-1), tag));
      const run = before[from] ?? { start: tokenIndex, tags: [], positions: [] };
      if (from < 0) runs.push(run);
      else before[from] = undefined;
      run.tags.push(tag);
      run.positions.push(position);
      return run;
    });
  }
  return runs;
}

function firstFault(
  entity: Layered,
  { tags, positions }: Run,
  previous: Layered | undefined,
  cells: readonly string[],
  spelling: Spelling,
): Omit<Fault, "column"> | undefined {
  const { scheme } = spelling;
  const around = { followsSameType: follows(previous, entity), isInner: entity.layer > 0 };
  const prefixFor = (offset: number): string => prefixAt(scheme, entity, entity.start + offset, around);
  // Other tools start an inner IOB1 entity with I-, which is as clear as our B-.
  const isFree = (offset: number): boolean => offset === 0 && around.isInner && startsWithInside(scheme);
  const offset = tags.findIndex((tag, i) => tag.prefix !== "" && tag.prefix !== prefixFor(i) && !isFree(i));
  if (offset < 0) return undefined;

  const tokenIndex = entity.start + offset;
  const tag = tags[offset]!;
  const expected = spell(prefixFor(offset), entity.type, spelling);
  const repairs = [expected];
  if (offset === 0 && tag.role !== "begin" && tag.role !== "single" && previous?.end === entity.start) {
    if (previous.type !== entity.type) repairs.push(spell(tag.prefix, previous.type, spelling));
  }
  const isStart = offset === 0 && (tags.length > 1 || tag.role !== "begin" || startsWithInside(scheme));
  const action = isStart ? "start" : offset === tags.length - 1 ? "end" : "continue";
  return {
    tokenIndex,
    code: "illegal-transition",
    message: `${spell(tag.prefix, tag.type, spelling)} cannot ${action} an entity here under ${scheme}. It is read as ${expected}.`,
    repairs: repairs.map((repair) => cells[tokenIndex]!.split("|").with(positions[offset]!, repair).join("|")),
  };
}

function follows(previous: Layered | undefined, entity: Layered): boolean {
  return previous?.end === entity.start && previous.type === entity.type;
}

/** Layers past the last column are joined to it with pipes. */
function encode(entities: readonly Layered[], tokenCount: number, spelling: Spelling): string[][] {
  const lastColumn = spelling.blanks.length - 1;
  const stacks = spelling.blanks.map(() => new Array<string[] | undefined>(tokenCount).fill(undefined));
  const lastInLayer: Layered[] = [];
  for (const entity of entities.toSorted((a, b) => a.start - b.start)) {
    const column = Math.min(entity.layer, lastColumn);
    const around = { followsSameType: follows(lastInLayer[entity.layer], entity), isInner: entity.layer > 0 };
    for (let tokenIndex = entity.start; tokenIndex < entity.end; tokenIndex++) {
      const tag = spell(prefixAt(spelling.scheme, entity, tokenIndex, around), entity.type, spelling);
      (stacks[column]![tokenIndex] ??= [])[entity.layer - column] = tag;
    }
    lastInLayer[entity.layer] = entity;
  }
  return stacks.map((cells, column) =>
    cells.map((stack) => (stack ? Array.from(stack, (tag) => tag ?? "O").join("|") : spelling.blanks[column]!)),
  );
}

export function spell(prefix: string, type: string, { style }: Spelling): string {
  if (style === "type-only" && prefix === "I") return type;
  return style === "prefix-only" && type === UNTYPED ? prefix : `${prefix}-${type}`;
}
