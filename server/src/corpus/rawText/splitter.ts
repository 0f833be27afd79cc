import { sum } from "../../base/collections";
import type { Sentence, TextRange } from "../document";
import { endsInAbbreviation, sentenceStarts } from "../splitSentences";
import { tokenise, tokenText } from "../tokenise";
import { piecesOf, shapeOf, type Piece } from "./pieces";
import { unwrapped } from "./unwrap";
import { MOST_PIECES, spellingOf, type WordModel } from "./wordModel";

/** A corpus shows how common each sign is as a token, but most of those stood between spaces. So a cut costs extra. */
const CUT_COST = 4;

/** Cuts raw text into sentences and tokens the way that a corpus was cut. Without a model, every sign is a token. */
export class Splitter {
  private readonly words: ReadonlySet<string>;
  private readonly abbreviations: ReadonlySet<string>;
  /** The negative log of each shape's share of the tokens. */
  private readonly costs: ReadonlyMap<string, number>;
  private readonly unseenCost: number;

  constructor(private readonly model?: WordModel) {
    this.words = new Set(model?.words);
    this.abbreviations = new Set(model?.abbreviations);
    const total = sum(model?.shapes.map(([, count]) => count) ?? []) + 1;
    this.costs = new Map(model?.shapes.map(([shape, count]) => [shape, Math.log(total / count)]));
    this.unseenCost = Math.log(total);
  }

  /** The ranges of its tokens index `text`. */
  sentencesOf(text: string): Sentence[] {
    return this.passageEnds(text)
      .concat(text.length)
      .flatMap((end, index, ends) => {
        const start = ends[index - 1] ?? 0;
        const moved = ({ from, to }: TextRange): TextRange => ({ from: start + from, to: start + to });
        return this.cutPassage(text.slice(start, end)).map((ranges) => {
          const tokenRanges = ranges.map(moved);
          return {
            tokens: tokenRanges.map((range) => tokenText(text, range)),
            tokenRanges,
            entities: [],
            discontinuous: [],
          };
        });
      });
  }

  /** The places that no sentence runs over, whatever follows. A stream is cut there. */
  passageEnds(text: string): number[] {
    const ends: number[] = [];
    for (const { 0: gap, index } of text.matchAll(/[^\S\r\n]{0,100}[\r\n]\s*/g)) {
      const lastWord = /\S*$/.exec(text.slice(Math.max(0, index - 30), index))![0];
      const isBlankLine = gap.split(/\r\n?|\n/).length > 2;
      if (isBlankLine || this.endsSentence(lastWord)) ends.push(index + gap.length);
    }
    return ends;
  }

  private endsSentence(word: string): boolean {
    return /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u.test(word) && !this.endsInAbbreviation(word);
  }

  /** Or in the number of a list's item. */
  private endsInAbbreviation(text: string): boolean {
    if (/(?:^|[\r\n])\d\d?\. +$/.test(text.slice(-8))) return true;
    const [, word = ""] = /([\p{L}\p{M}.]+)\p{Pe}?[^\S\r\n]*$/u.exec(text.slice(-30)) ?? [];
    return this.abbreviations.has(word) || endsInAbbreviation(word);
  }

  private cutPassage(text: string): TextRange[][] {
    const tokens = this.tokensOf(text);
    const flowing = unwrapped(text);
    const starts = new Set(sentenceStarts(flowing, tokens[0]?.from ?? text.length));
    const sentences: TextRange[][] = [];
    tokens.forEach((token, index) => {
      const before = tokens[index - 1];
      const startsSentence =
        !before ||
        (hasStartIn(starts, before.to, token.from) && !this.endsInAbbreviation(flowing.slice(0, token.from)));
      if (startsSentence) sentences.push([token]);
      else sentences.at(-1)!.push(token);
    });
    return sentences;
  }

  private tokensOf(text: string): TextRange[] {
    if (!this.model) return tokenise(text);
    if (this.model.byCharacter) {
      return Array.from(text.matchAll(/[^\s\p{Cf}\p{Cc}]\p{M}*/gu), ({ 0: sign, index }) => ({
        from: index,
        to: index + sign.length,
      }));
    }
    return this.likeliestTokens(text, piecesOf(text, this.words.has("n't")));
  }

  /** Joins neighbouring pieces so that the tokens' shapes are as likely as can be. A known word counts as a plain one. */
  private likeliestTokens(text: string, pieces: readonly Piece[]): TextRange[] {
    const best = [{ cost: 0, start: 0 }];
    for (let end = 1; end <= pieces.length; end++) {
      best[end] = { cost: Infinity, start: end - 1 };
      for (let start = end - 1; start >= Math.max(0, end - MOST_PIECES); start--) {
        const cost = best[start]!.cost + this.costOf(text, pieces.slice(start, end)) + CUT_COST;
        if (cost < best[end]!.cost) best[end] = { cost, start };
        if (pieces[start - 1]?.to !== pieces[start]!.from) break;
      }
    }
    const tokens: TextRange[] = [];
    for (let end = pieces.length; end > 0; end = best[end]!.start) {
      tokens.push({ from: pieces[best[end]!.start]!.from, to: pieces[end - 1]!.to });
    }
    return tokens.reverse();
  }

  private costOf(text: string, pieces: readonly Piece[]): number {
    if (pieces.length === 1) return this.costs.get(shapeOf(pieces)) ?? this.unseenCost;
    const isKnown = this.words.has(spellingOf(tokenText(text, { from: pieces[0]!.from, to: pieces.at(-1)!.to })));
    return isKnown ? 0 : (this.costs.get(shapeOf(pieces)) ?? Infinity);
  }
}

function hasStartIn(starts: ReadonlySet<number>, from: number, to: number): boolean {
  for (let offset = from; offset <= to; offset++) if (starts.has(offset)) return true;
  return false;
}
