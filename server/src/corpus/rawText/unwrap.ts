import { isUnspaced } from "../spacing";

/** A line counts as full if the next word would have taken it past this share of the longest. */
const FULL = 0.9;

/** Many lines that are all shorter than this are a list or a table. */
const NARROWEST_COLUMN = 40;

/** A date or a score ends a line of its own far more often than a wrap follows it, and a number starts a list's item. */
function partsRows(line: string, next: string): boolean {
  return (/\d\)?$/.test(line.slice(-2)) && /^[\p{Lu}\d]/u.test(next)) || /^\s*(?:\d\d?[.)]|[-*•]) /.test(next);
}

/**
 * The passage with spaces for the line ends that only wrap it: those where the next word would not have fitted. So
 * headings, list items and sentences on lines of their own stay apart. The length does not change.
 */
export function unwrapped(passage: string): string {
  const parts = passage.split(/(\r\n?|\n)/);
  const lines = parts.filter((_, index) => index % 2 === 0).map((line) => line.trimEnd());
  const written = lines.filter(Boolean);
  const isProse = /\p{Sentence_Terminal}/u.test(written.at(-1)?.slice(-3) ?? "");
  const longest = written.reduce((most, line) => Math.max(most, line.length), 0);
  const width = Math.max(longest, written.length > 3 || !isProse ? NARROWEST_COLUMN : 0);
  const firstWordOf = (line: string): string => (isUnspaced(line.slice(0, 2)) ? line[0]! : line.split(" ", 1)[0]!);
  const wraps = (line: string, next: string): boolean =>
    line !== "" &&
    next !== "" &&
    !partsRows(line, next) &&
    line.length + 1 + firstWordOf(next.trimStart()).length > FULL * width;
  return parts
    .map((part, index) =>
      index % 2 === 1 && wraps(lines[index >> 1]!, lines[(index >> 1) + 1]!) ? " ".repeat(part.length) : part,
    )
    .join("");
}
