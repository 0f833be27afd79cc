import type { Lexicon } from "./lexicon";

/** How many different names have something in common, and how many of them point to each type. */
export interface Tally {
  all: number;
  /** By the index in {@link Names.types}. */
  readonly types: number[];
  typed: number;
}

const NONE: Tally = { all: 0, types: [], typed: 0 };

/** What a name is filed under. The tallies of the first six count the name's own type. */
type Heading =
  | "first"
  | "last"
  | "ending"
  | "word"
  | "shape"
  | "width"
  /** These four count the type of the rest of the name, where that is a name too: LOC, for "Bank of" and for "of". */
  | "opening"
  | "closing"
  | "before"
  | "after";

/** How a corpus's names are built. Each distinct name counts once, so that one common name is no pattern. */
export class Names {
  readonly total: Tally = { all: 0, types: [], typed: 0 };
  /** In alphabetical order. */
  readonly types: readonly string[];
  /** Wide enough for nearly all names, also where each character is a token. */
  readonly usualWidth: number;
  private readonly indexes: ReadonlyMap<string | undefined, number>;
  private readonly shapes = new Map<string, string>();
  private readonly tallies = new Map<Heading, Map<string, Tally>>();

  constructor(private readonly lexicon: Lexicon) {
    const widths: number[] = [];
    const phrases = lexicon.phrases.store();
    this.types = [...new Set(phrases.flatMap(([, labels]) => labels.map(([type]) => type)))].sort();
    this.indexes = new Map(this.types.map((type, index) => [type, index]));
    for (const [words, labels] of phrases) {
      widths.push(words.length);
      for (const [type] of labels) this.file(words, type);
    }
    this.usualWidth = widths.sort((a, b) => a - b)[Math.floor(widths.length * 0.9)] ?? 0;
  }

  under(heading: Heading, key: string): Readonly<Tally> {
    return this.tallies.get(heading)?.get(key) ?? NONE;
  }

  /** Past the end of `types` for any other type, or none. */
  indexOf(type: string | undefined): number {
    return this.indexes.get(type) ?? this.types.length;
  }

  /** "Xx" for "Oslo", "X-9" for "IL-2". */
  shapeOf(word: string): string {
    let shape = this.shapes.get(word);
    if (shape === undefined) {
      shape = word
        .replace(/[\p{Ll}\p{Lo}\p{M}]+/gu, "x")
        .replace(/\p{Lu}+/gu, "X")
        .replace(/\p{N}+/gu, "9")
        .slice(0, 5);
      this.shapes.set(word, shape);
    }
    return shape;
  }

  /** The commonest type of these words where they stand alone, in any inflection. */
  typeOf(words: readonly string[]): string | undefined {
    let [best, most] = [undefined as string | undefined, 0];
    for (const [type, count] of this.lexicon.stemmed.usageOf(words)?.labels ?? []) {
      if (count > most || (count === most && type < best!)) [best, most] = [type, count];
    }
    return best;
  }

  private file(words: readonly string[], type: string): void {
    const stems = words.map((word) => this.lexicon.stemOf(word));
    this.count(this.total, type);
    this.note("first", stems[0]!, type);
    this.note("last", stems.at(-1)!, type);
    this.note("ending", endingOf(words.at(-1)!), type);
    this.note("shape", joinShapes(words.map((word) => this.shapeOf(word))), type);
    this.note("width", String(words.length), type);
    for (const stem of stems) this.note("word", stem, type);
    for (let cut = 1; cut < Math.min(words.length, LONGEST_NAME); cut++) {
      const [left, right] = [this.typeOf(words.slice(0, cut)), this.typeOf(words.slice(cut))];
      this.note("opening", stems.slice(0, cut).join(" "), right);
      this.note("before", stems[cut - 1]!, right);
      this.note("closing", stems.slice(cut).join(" "), left);
      this.note("after", stems[cut]!, left);
    }
  }

  private note(heading: Heading, key: string, type: string | undefined): void {
    let tallies = this.tallies.get(heading);
    if (!tallies) this.tallies.set(heading, (tallies = new Map<string, Tally>()));
    let tally = tallies.get(key);
    if (!tally) tallies.set(key, (tally = { all: 0, types: [], typed: 0 }));
    this.count(tally, type);
  }

  private count(tally: Tally, type: string | undefined): void {
    tally.all++;
    if (type === undefined) return;
    const index = this.indexOf(type);
    tally.types[index] = (tally.types[index] ?? 0) + 1;
    tally.typed++;
  }
}

/** A label beyond this is a mistake in the file, and must not cost the square of its length. */
export const LONGEST_NAME = 60;

export function endingOf(word: string): string {
  return word.slice(-3).toLowerCase();
}

/** Words of one shape in a row count as two at most. */
export function joinShapes(shapes: readonly string[]): string {
  return shapes.filter((shape, index) => shape !== shapes[index - 2] || shape !== shapes[index - 1]).join(" ");
}
