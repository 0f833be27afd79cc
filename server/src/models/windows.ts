import type { Span } from "../corpus/span";

/** A stretch of a sentence that is short enough for the model. Most sentences are one window. */
export interface Window {
  readonly words: readonly string[];
  /** The position of its first word in the sentence. */
  readonly offset: number;
  /** It answers for the spans that start here, in the window's positions. Each start has exactly one window. */
  readonly own: Span;
}

/** Bounds the biaffine head's table of word pairs, and the LSTM's steps. */
export const MAX_WINDOW_WORDS = 192;

/**
 * Covers a sentence with overlapping windows. The last quarter of a window is left to the next, so that a span
 * has room to end, and the next starts an eighth earlier still, for context.
 */
export function windowsOf(words: readonly string[], costOf: (word: string) => number, capacity: number): Window[] {
  const windows: Window[] = [];
  for (let offset = 0, ownStart = 0; ownStart < words.length;) {
    let end = offset;
    for (let cost = 0; end < words.length && end - offset < MAX_WINDOW_WORDS; end++) {
      cost += costOf(words[end]!);
      if (cost > capacity && end > ownStart) break;
    }
    const length = end - offset;
    const ownEnd = end === words.length ? end : Math.max(ownStart + 1, end - Math.floor(length / 4));
    windows.push({ words: words.slice(offset, end), offset, own: { start: ownStart - offset, end: ownEnd - offset } });
    [offset, ownStart] = [ownEnd - Math.min(Math.floor(length / 8), ownEnd - ownStart), ownEnd];
  }
  return windows;
}

/** The spans that a window answers for, in its own positions. */
export function spansOf({ words, own }: Window, maxWidth: number): Span[] {
  const spans: Span[] = [];
  for (let start = own.start; start < own.end; start++) {
    for (let end = start + 1; end <= Math.min(start + maxWidth, words.length); end++) spans.push({ start, end });
  }
  return spans;
}
