import { z } from "zod";
import { countEach } from "../../base/collections";
import type { LabelledSentence } from "../document";
import { piecesOf, shapeOf } from "./pieces";

/** How a corpus cuts its text into tokens, as far as its tokens show. It is stored with a run. */
export const wordModelSchema = z.object({
  /** Every character is a token, as in most Chinese corpora. */
  byCharacter: z.boolean(),
  /** Tokens of several pieces that occur whole more often than cut up: "U.S.", "'s", "北京". */
  words: z.array(z.string()),
  /** Those of them that end in a full stop and seldom end a sentence. */
  abbreviations: z.array(z.string()),
  /** How many tokens have each shape, such as "Aa-a" for "Oslo-based". */
  shapes: z.array(z.tuple([z.string(), z.number()])),
});

export type WordModel = z.infer<typeof wordModelSchema>;

/** Of a token. Longer ones are addresses and formulas, which their shapes do not predict. */
export const MOST_PIECES = 12;

export function learnWordModel(sentences: readonly LabelledSentence[]): WordModel {
  const counts = countEach(sentences.flatMap(({ tokens }) => tokens));
  const total = sentences.reduce((sum, { tokens }) => sum + tokens.length, 0);
  const single = [...counts].reduce((sum, [token, count]) => sum + (/^.\p{M}*$/u.test(token) ? count : 0), 0);
  if (single > 0.98 * total) return { byCharacter: true, words: [], abbreviations: [], shapes: [] };

  const shapes = new Map<string, number>();
  const compounds = new Map<string, number>();
  for (const [token, count] of counts) {
    const pieces = piecesOf(token, true);
    const shape = shapeOf(pieces);
    shapes.set(shape, (shapes.get(shape) ?? 0) + count);
    if (pieces.length > 1 && !/\s/.test(token)) compounds.set(spellingOf(token), count);
  }
  const cutUp = countCutUp(sentences, compounds);
  const words = [...compounds].filter(([word, count]) => count > (cutUp.get(word) ?? 0)).map(([word]) => word);
  const final = countEach(sentences.map(({ tokens }) => spellingOf(tokens.at(-1) ?? "")));
  const abbreviations = words.filter((word) => word.endsWith(".") && 2 * (final.get(word) ?? 0) < compounds.get(word)!);
  const cutOff = signsCutOffEntities(sentences);
  const isUsable = ([shape, count]: [string, number]): boolean =>
    count > 1 && !edgesOf(shape).some((edge) => cutOff.has(edge));
  return { byCharacter: false, words, abbreviations, shapes: [...shapes].filter(isUsable) };
}

/** The sign at either end of a shape with what is next to it: "^(a" and "9)$" for "(a-9)". */
function edgesOf(shape: string): string[] {
  const [opening] = /^[^Aax9](?:Aa|.)/u.exec(shape) ?? [];
  const [closing] = /(?:Aa|.)[^Aax9]$/u.exec(shape) ?? [];
  return [...(opening ? [`^${opening}`] : []), ...(closing ? [`${closing}$`] : [])];
}

/**
 * The edges that more often lie just outside an entity than inside it. GENIA leaves a comma on its word unless an entity
 * ends there, and to copy that would put such entities out of reach.
 */
function signsCutOffEntities(sentences: readonly LabelledSentence[]): Set<string> {
  const balance = new Map<string, number>();
  const note = (text: string, side: RegExp, vote: number): void => {
    for (const edge of /[^\p{L}\p{N}]/u.test(text) ? edgesOf(shapeOf(piecesOf(text, true))) : []) {
      if (side.test(edge)) balance.set(edge, (balance.get(edge) ?? 0) + vote);
    }
  };
  for (const { tokens, entities } of sentences) {
    for (const { start, end } of entities) {
      const [first, last] = [tokens[start]!, tokens[end - 1]!];
      for (const token of tokens.slice(start, end)) note(token, /./, -1);
      note((/\p{P}$/u.exec(tokens[start - 1] ?? "")?.[0] ?? "") + first, /^\^/, +1);
      note(last + (/^\p{P}/u.exec(tokens[end] ?? "")?.[0] ?? ""), /\$$/, +1);
    }
  }
  return new Set([...balance].flatMap(([edge, votes]) => (votes > 0 ? edge : [])));
}

/** Typeset text has curly apostrophes where a corpus has straight ones. */
export function spellingOf(word: string): string {
  return word.replaceAll("’", "'");
}

/** How often each compound is spelled out by two to four tokens in a row. */
function countCutUp(
  sentences: readonly LabelledSentence[],
  compounds: ReadonlyMap<string, number>,
): Map<string, number> {
  const found: string[] = [];
  for (const { tokens } of sentences) {
    tokens.forEach((first, start) => {
      let joined = first;
      for (const next of tokens.slice(start + 1, start + 4))
        if (compounds.has(spellingOf((joined += next)))) found.push(spellingOf(joined));
    });
  }
  return countEach(found);
}
