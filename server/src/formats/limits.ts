import type { Span } from "../corpus/span";
import type { PiecedText } from "./piecedText";

/** Far above any public corpus. Past one of these a file is refused at once, and not read slowly or in part. */
export const limits = {
  fileBytes: 128 * 2 ** 20,
  /** Of a file of labels. Prose and JSON may have lines of any length. */
  lineCharacters: 1_000_000,
  /** Entities on one token. */
  nestingDepth: 64,
} as const;

/** Thrown by a reader that cannot take a file at all. `openAnnotated` turns it into the file's only problem. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

export function refuseLongLines(whole: PiecedText): void {
  for (const { text, offset } of whole.piecesFrom(0)) refuseLongLinesIn(text, offset);
}

function refuseLongLinesIn(text: string, offset: number): void {
  for (let from = 0; text.length - from > limits.lineCharacters;) {
    const window = text.slice(from, from + limits.lineCharacters + 1);
    const lastLineFeed = window.lastIndexOf("\n");
    const lastEnd = lastLineFeed >= 0 ? lastLineFeed : window.lastIndexOf("\r");
    if (lastEnd < 0) {
      const limit = limits.lineCharacters.toLocaleString("en-US");
      const message = `A line is longer than the limit of ${limit} characters. Check the file's line ends.`;
      throw new Refusal(message, offset + from);
    }
    from += lastEnd + 1;
  }
}

export function refuseDepth(depth: number): void {
  if (depth <= limits.nestingDepth) return;
  throw new Refusal(`More than ${limits.nestingDepth} entities lie on one token, which is the limit. Remove some.`);
}

export function refuseDeepNesting(spans: readonly Span[]): void {
  if (spans.length <= limits.nestingDepth) return;
  const starts = Float64Array.from(spans, (span) => span.start).sort();
  const ends = Float64Array.from(spans, (span) => span.end).sort();
  let closed = 0;
  starts.forEach((start, index) => {
    while (ends[closed]! <= start) closed++;
    refuseDepth(index + 1 - closed);
  });
}
