import { firstIndexWhere } from "../../base/collections";
import type { TextRange } from "../../corpus/document";
import type { SourceText } from "../encoding";
import type { StatedFragment } from "./lines";

/** A way to count offsets. brat's is code points of the file as stored, with its BOM, and ends that are exclusive. */
export interface Counting {
  readonly unit: "code points" | "UTF-16 units" | "UTF-8 bytes" | "composed characters";
  /** How much any line end counts, if not its length. */
  readonly lineEnd?: 1 | 2;
  readonly countsBom: boolean;
  readonly inclusiveEnds: boolean;
}

export const BRAT_COUNTING: Counting = { unit: "code points", countsBom: true, inclusiveEnds: false };

/** Converts between a text's UTF-16 offsets and those that its annotation file states. */
export class OffsetMap {
  /** The stated offset of each UTF-16 offset. */
  private readonly counts: Uint32Array;

  constructor(
    readonly source: Pick<SourceText, "text" | "bom">,
    readonly counting: Counting = BRAT_COUNTING,
  ) {
    const { text, bom } = source;
    this.counts = new Uint32Array(text.length + 1);
    this.counts[0] = bom && counting.countsBom ? weightAt("\uFEFF", 0, counting) : 0;
    for (let i = 0; i < text.length; i++) this.counts[i + 1] = this.counts[i]! + weightAt(text, i, counting);
  }

  /** Undefined if the fragment ends before it starts, or past the end of the text. */
  rangeOf({ start, end }: StatedFragment): TextRange | undefined {
    const exclusiveEnd = end + Number(this.counting.inclusiveEnds);
    if (exclusiveEnd < start || exclusiveEnd > this.counts.at(-1)!) return undefined;
    return { from: this.offsetAt(start), to: this.offsetAt(exclusiveEnd) };
  }

  rangesOf(fragments: readonly StatedFragment[]): TextRange[] | undefined {
    const ranges = fragments.map((fragment) => this.rangeOf(fragment));
    return ranges.every((range) => range !== undefined) ? ranges : undefined;
  }

  stated({ from, to }: TextRange): StatedFragment {
    return { start: this.counts[from]!, end: this.counts[to]! - Number(this.counting.inclusiveEnds) };
  }

  /** As a text field spells it. */
  textOf(ranges: readonly TextRange[]): string {
    return ranges.map(({ from, to }) => this.source.text.slice(from, to)).join(" ");
  }

  offsetAt(count: number): number {
    return Math.max(0, firstIndexWhere(this.counts.length, (index) => this.counts[index]! > count) - 1);
  }
}

function weightAt(text: string, index: number, { unit, lineEnd }: Counting): number {
  const code = text.charCodeAt(index);
  if (code === 0x0a && lineEnd) return text[index - 1] === "\r" ? lineEnd - 1 : lineEnd;
  if (code < 0x80 || unit === "UTF-16 units") return 1;
  if (code >= 0xdc00 && code <= 0xdfff) return 0;
  if (unit === "UTF-8 bytes") return code < 0x800 ? 2 : code >= 0xd800 && code <= 0xdbff ? 4 : 3;
  if (unit === "code points" || code < 0x300) return 1;
  const before = text.slice(Math.max(0, index - 3), index);
  return (before + text[index]).normalize().length > before.normalize().length ? 1 : 0;
}

/** Tools differ in how they spell white space, line breaks and accents in the text field. */
export function sameText(found: string, quoted: string): boolean {
  const plain = (text: string): string => text.normalize().replace(/[\s\p{Cf}]|\\[nr]/gu, "");
  return found === quoted || plain(found) === plain(quoted);
}

export interface Quotation {
  readonly fragments: readonly StatedFragment[];
  readonly text: string;
}

const MOST_TRIED = 400;

/** The counting under which most offsets give the text beside them. brat's own wins a tie. */
export function detectCounting(source: OffsetMap["source"], quotations: readonly Quotation[]): OffsetMap {
  const step = Math.ceil(quotations.length / MOST_TRIED);
  const tried = quotations.filter(({ text }, index) => text.trim() !== "" && index % step === 0);
  const matchesUnder = (map: OffsetMap): number =>
    tried.filter(({ fragments, text }) => sameText(map.textOf(map.rangesOf(fragments) ?? []), text)).length;

  let best = new OffsetMap(source);
  let most = matchesUnder(best);
  for (const counting of most < tried.length ? countingsFor(source).slice(1) : []) {
    const map = new OffsetMap(source, counting);
    const matches = matchesUnder(map);
    // Reading one character more also fits every correct span before a space, so that reading must explain much.
    const isBetter = counting.inclusiveEnds ? matches - most > tried.length / 2 : matches > most;
    if (isBetter && matches > tried.length / 2) [best, most] = [map, matches];
    if (most === tried.length) break;
  }
  return best;
}

/** Those that make a difference for this text, starting with brat's. */
function countingsFor({ text, bom }: OffsetMap["source"]): Counting[] {
  const when = <Value>(condition: boolean, value: Value): Value[] => (condition ? [value] : []);
  const units: Counting["unit"][] = [
    "code points",
    ...when(/[\uD800-\uDBFF]/.test(text), "UTF-16 units" as const),
    ...when(text.normalize() !== text, "composed characters" as const),
    ...when(/[\u0080-\uFFFF]/.test(text), "UTF-8 bytes" as const),
  ];
  const lineEnds = [undefined, ...when(text.includes("\r\n"), 1 as const), ...when(/(?<!\r)\n/.test(text), 2 as const)];
  return [false, true].flatMap((inclusiveEnds) =>
    units.flatMap((unit) =>
      lineEnds.flatMap((lineEnd) =>
        [true, ...when(bom, false)].map((countsBom) => ({ unit, lineEnd, countsBom, inclusiveEnds })),
      ),
    ),
  );
}

/** How a counting differs from brat's, in words. Empty if it does not. */
export function describeCounting({ unit, lineEnd, countsBom, inclusiveEnds }: Counting): string {
  return [
    unit !== "code points" && `in ${unit}`,
    lineEnd && `with ${lineEnd === 1 ? "LF" : "CRLF"} line ends`,
    !countsBom && "without the BOM",
    inclusiveEnds && "with inclusive ends",
  ]
    .filter(Boolean)
    .join(", ");
}

/** A span cannot hold a line end, so brat cuts it there into fragments and trims them. */
export function fragmentsOf(text: string, { from, to }: TextRange): TextRange[] {
  // eslint-disable-next-line no-control-regex -- Python's splitlines, which brat uses, breaks at all of these.
  const lines = text.slice(from, to).matchAll(/[^\r\n\v\f\x1C-\x1E\x85\u2028\u2029]+/g);
  return [...lines].flatMap(({ 0: line, index }) => {
    const start = from + index + line.length - line.trimStart().length;
    return line.trim() === "" ? [] : { from: start, to: start + line.trim().length };
  });
}
