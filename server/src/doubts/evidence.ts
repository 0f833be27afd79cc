import { countEach, getOrCreate } from "../base/collections";
import { overlaps, sameSpan, type Span } from "../corpus/span";
import { counted, quote } from "../formats/wording";
import type { Doubt } from "./doubts";
import type { SentenceInDocument } from "./opinion";

const CONTEXT_WORDS = 4;
const UNLABELLED = "unlabelled";

interface Occurrence extends Span {
  readonly sentence: SentenceInDocument;
}

/** Says how the words of a doubt are labelled elsewhere in the corpus. */
export class Concordance {
  private readonly byWord = new Map<string, SentenceInDocument[]>();

  constructor(sentences: readonly SentenceInDocument[]) {
    for (const sentence of sentences)
      for (const word of new Set(sentence.tokens.map(folded))) getOrCreate(this.byWord, word, () => []).push(sentence);
  }

  evidenceFor({ kind, label, instead }: Doubt, own: SentenceInDocument): string[] {
    const spans = kind === "misbounded" ? [instead!, label!] : [(label ?? instead)!];
    const lines = spans.map(({ start, end }) => {
      const words = own.tokens.slice(start, end);
      const others = this.occurrencesOf(words, own);
      const near = others.filter(({ sentence }) => sentence.document === own.document);
      if (others.length === 0) return `${quote(words.join(" "))} occurs in no other sentence.`;
      const inDocument =
        near.length > 0 && near.length < others.length ? ` In this document it is ${tally(near)}.` : "";
      return `Elsewhere ${quote(words.join(" "))} is ${tally(others)}.${inDocument}`;
    });
    const backing = this.occurrencesOf(own.tokens.slice(spans[0]!.start, spans[0]!.end), own).filter(
      (each) => usageOf(each) === (instead?.type ?? UNLABELLED),
    );
    const example = backing.find(({ sentence }) => sentence.document === own.document) ?? backing[0];
    return example ? [...lines, `Compare: ${inContext(example)}`] : lines;
  }

  private occurrencesOf(words: readonly string[], own: SentenceInDocument): Occurrence[] {
    const wanted = words.map(folded);
    const [rarest] = wanted.map((word) => this.byWord.get(word) ?? []).sort((a, b) => a.length - b.length);
    const isOwn = ({ document, tokens }: SentenceInDocument): boolean =>
      document === own.document && tokens.join() === own.tokens.join();
    return rarest!.flatMap((sentence) =>
      isOwn(sentence)
        ? []
        : sentence.tokens.flatMap((_, start) =>
            wanted.every((word, offset) => folded(sentence.tokens[start + offset] ?? "") === word)
              ? { sentence, start, end: start + wanted.length }
              : [],
          ),
    );
  }
}

function folded(word: string): string {
  return word.toLowerCase();
}

function usageOf(occurrence: Occurrence): string {
  const label = occurrence.sentence.entities.find((each) => overlaps(each, occurrence));
  return !label ? UNLABELLED : sameSpan(label, occurrence) ? label.type : `${label.type} with other bounds`;
}

function tally(occurrences: readonly Occurrence[]): string {
  const counts = [...countEach(occurrences.map(usageOf))].sort((a, b) => b[1] - a[1]);
  return counts.map(([usage, count]) => `${usage} ${counted(count, "time")}`).join(", ");
}

function inContext(occurrence: Occurrence): string {
  const { sentence, start, end } = occurrence;
  const words = (from: number, to: number): string => sentence.tokens.slice(Math.max(0, from), to).join(" ");
  const usage = usageOf(occurrence);
  const marked = usage === UNLABELLED ? words(start, end) : `[${usage} ${words(start, end)}]`;
  return `${words(start - CONTEXT_WORDS, start)} ${marked} ${words(end, end + CONTEXT_WORDS)}`.trim();
}
