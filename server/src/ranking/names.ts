import type { Lexicon } from "./lexicon";
import { hashOf, type Word } from "./words";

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
  /** Of all names, by the index in `types`, and 0 for the index past them. */
  readonly shares: readonly number[];
  /** Wide enough for nearly all names, also where each character is a token. */
  readonly usualWidth: number;
  private readonly indexes: ReadonlyMap<string | undefined, number>;
  private readonly tallies = new Map<Heading, Map<number, Tally>>();

  constructor(private readonly lexicon: Lexicon) {
    const widths: number[] = [];
    const phrases = lexicon.phrases.store();
    this.types = [...new Set(phrases.flatMap(([, labels]) => labels.map(([type]) => type)))].sort();
    this.indexes = new Map(this.types.map((type, index) => [type, index]));
    for (const [words, labels] of phrases) {
      widths.push(words.length);
      for (const [type] of labels) this.file(lexicon.words.of(words), type);
    }
    this.shares = [...this.total.types, 0].map((count) => count / (this.total.all + 1));
    this.usualWidth = widths.sort((a, b) => a - b)[Math.floor(widths.length * 0.9)] ?? 0;
  }

  under(heading: Heading, key: number): Readonly<Tally> {
    return this.tallies.get(heading)?.get(key) ?? NONE;
  }

  /** Past the end of `types` for any other type, or none. */
  indexOf(type: string | undefined): number {
    return this.indexes.get(type) ?? this.types.length;
  }

  /** The commonest type of these words where they stand alone, in any inflection. */
  typeOf(words: readonly Word[], start: number, end: number): string | undefined {
    let [best, most] = [undefined as string | undefined, 0];
    for (const [type, count] of this.lexicon.stemmed.usageOf(words, start, end)?.labels ?? []) {
      if (count > most || (count === most && type < best!)) [best, most] = [type, count];
    }
    return best;
  }

  private file(words: readonly Word[], type: string): void {
    const { length } = words;
    this.count(this.total, type);
    this.note("first", words[0]!.hashes.stem, type);
    this.note("last", words[length - 1]!.hashes.stem, type);
    this.note("ending", words[length - 1]!.hashes.ending, type);
    this.note("shape", hashOf("shape", words), type);
    this.note("width", length, type);
    for (const { hashes } of words) this.note("word", hashes.stem, type);
    for (let cut = 1; cut < Math.min(length, LONGEST_NAME); cut++) {
      const [left, right] = [this.typeOf(words, 0, cut), this.typeOf(words, cut, length)];
      this.note("opening", hashOf("stem", words, 0, cut), right);
      this.note("before", words[cut - 1]!.hashes.stem, right);
      this.note("closing", hashOf("stem", words, cut, length), left);
      this.note("after", words[cut]!.hashes.stem, left);
    }
  }

  private note(heading: Heading, key: number, type: string | undefined): void {
    let tallies = this.tallies.get(heading);
    if (!tallies) this.tallies.set(heading, (tallies = new Map<number, Tally>()));
    let tally = tallies.get(key);
    if (!tally) tallies.set(key, (tally = { all: 0, types: [], typed: 0 }));
    this.count(tally, type);
  }

  private count(tally: Tally, type: string | undefined): void {
    tally.all++;
    if (type === undefined) return;
    const index = this.indexOf(type);
    while (tally.types.length <= index) tally.types.push(0);
    tally.types[index]!++;
    tally.typed++;
  }
}

/** A label beyond this is a mistake in the file, and must not cost the square of its length. */
export const LONGEST_NAME = 60;
