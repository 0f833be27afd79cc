/** Mid tones, which show on light and dark themes alike. Neighbours in the list are far apart in hue. */
const COLOURS = ["#3b8eea", "#2fb35f", "#f08c1d", "#b26be8", "#ec5f8f", "#19b5b5", "#c9b400", "#e5533d", "#7f8fa6"];

/** The commonest types have the same colour in every corpus. */
const USUAL = [/^(ORG|ORGANI[SZ]ATION)$/i, /^(LOC|LOCATION)$/i, /^(PER|PERS|PERSON)$/i, /^(MISC|EVT|EVENT)$/i];

/** Gives each type of a corpus a colour of its own, and keeps to it. */
export class Palette {
  private readonly indexes = new Map<string, number>();

  /** Takes in new types in alphabetical order, so that a corpus looks the same each time it is opened. */
  include(types: Iterable<string>): void {
    const fresh = [...new Set(types)].filter((type) => !this.indexes.has(type)).sort();
    const usualIndex = (type: string): number => USUAL.findIndex((name) => name.test(type));
    for (const type of fresh.sort((a, b) => +(usualIndex(a) < 0) - +(usualIndex(b) < 0))) {
      const taken = new Set(this.indexes.values());
      let index = Math.max(0, usualIndex(type));
      while (taken.has(index)) index++;
      this.indexes.set(type, index);
    }
  }

  /** `declared` comes from the corpus's own files and ends up in a style sheet, so it must be a colour and no more. */
  colourOf(type: string, declared?: string): string {
    if (declared !== undefined && /^(#([\da-f]{3}){1,2}|[a-z]+)$/i.test(declared)) return declared;
    if (!this.indexes.has(type)) this.include([type]);
    const index = this.indexes.get(type)!;
    // Steps of the golden angle never come back to a hue.
    return COLOURS[index] ?? `hsl(${Math.round(index * 137.5) % 360} 65% ${index % 2 === 0 ? 45 : 60}%)`;
  }
}

const palettes = new WeakMap<object, Palette>();

export function paletteOf(corpus: object): Palette {
  return palettes.get(corpus) ?? palettes.set(corpus, new Palette()).get(corpus)!;
}
