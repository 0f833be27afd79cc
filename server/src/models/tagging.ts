import { overlaps, type Candidate, type Entity } from "../corpus/span";
import { continues, type Role, type Tag } from "../corpus/schemes";

/** `undefined` stands for O. */
type Tags = readonly (Tag | undefined)[];

const PREFIXES: Record<Role, string> = { begin: "B", inside: "I", end: "L", single: "U" };
const ROLES = Object.keys(PREFIXES) as Role[];
const O = 0;

/** A tagger's classes: O, then B, I, L and U for each type. */
export function tagsFor(types: readonly string[]): Tags {
  return [undefined, ...types.flatMap((type) => ROLES.map((role) => ({ prefix: PREFIXES[role], role, type })))];
}

/** The class of each word. Of entities that overlap, which tags cannot express, the first is kept. */
export function tagPath(entities: readonly Entity[], length: number, types: readonly string[]): number[] {
  const path = new Array<number>(length).fill(O);
  let last: Entity | undefined;
  for (const entity of entities) {
    if (last && overlaps(last, entity)) continue;
    const { start, end, type } = (last = entity);
    const classOf = (role: Role): number => 1 + ROLES.length * types.indexOf(type) + ROLES.indexOf(role);
    path.fill(classOf("inside"), start, end);
    path[end - 1] = classOf("end");
    path[start] = classOf(end - start === 1 ? "single" : "begin");
  }
  return path;
}

/** Finds a CRF's best path among those that spell whole entities. */
export class Viterbi {
  private readonly tags: Tags;
  /** For each class, those that may come before it. */
  private readonly predecessors: number[][];

  /** @param transitions [K, K], from row to column. */
  constructor(
    types: readonly string[],
    private readonly transitions: Float32Array,
  ) {
    const tags = (this.tags = tagsFor(types));
    this.predecessors = tags.map((tag) => [...tags.keys()].filter((before) => mayFollow(tags[before], tag)));
  }

  /** An entity's log-odds say how much worse the path would be with O in its place. */
  entities(emissions: readonly Float32Array[]): Candidate[] {
    const path = this.bestPath(emissions);
    const best = this.score(path, emissions);
    const found: Candidate[] = [];
    let start = 0;
    path.forEach((index, word) => {
      const tag = this.tags[index];
      if (!continues(this.tags[path[word - 1] ?? O], tag)) start = word;
      if (!tag || isOpen(tag)) return;
      const logOdds = best - this.score([...path].fill(O, start, word + 1), emissions);
      found.push({ start, end: word + 1, type: tag.type, logOdds, probability: 1 / (1 + Math.exp(-logOdds)) });
    });
    return found;
  }

  bestPath(emissions: readonly Float32Array[]): number[] {
    const { tags, predecessors } = this;
    // A sentence starts and ends as if beside an O, though those two transitions have no score.
    let scores = tags.map((_, index): number => (index === O ? 0 : -Infinity));
    const pointers = emissions.map((emission, word) => {
      const arriving = (from: number, to: number): number => scores[from]! + (word && this.transition(from, to));
      const cameFrom = predecessors.map((allowed, to) => argMax(allowed, (from) => arriving(from, to)));
      scores = cameFrom.map((from, to) => arriving(from, to) + emission[to]!);
      return cameFrom;
    });

    const path = [argMax(predecessors[O]!, (last) => scores[last]!)];
    for (const cameFrom of pointers.reverse()) path.push(cameFrom[path.at(-1)!]!);
    return path.reverse().slice(1);
  }

  private score(path: readonly number[], emissions: readonly Float32Array[]): number {
    return path.reduce(
      (sum, to, word) => sum + emissions[word]![to]! + (word && this.transition(path[word - 1]!, to)),
      0,
    );
  }

  private transition(from: number, to: number): number {
    return this.transitions[from * this.tags.length + to]!;
  }
}

function mayFollow(before: Tag | undefined, tag: Tag | undefined): boolean {
  return isOpen(before) ? continues(before, tag) : tag?.role !== "inside" && tag?.role !== "end";
}

function isOpen(tag: Tag | undefined): boolean {
  return tag?.role === "begin" || tag?.role === "inside";
}

function argMax(options: readonly number[], valueOf: (option: number) => number): number {
  return options.reduce((best, option) => (valueOf(option) > valueOf(best) ? option : best));
}
