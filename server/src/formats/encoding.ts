import iconv from "iconv-lite";
import type { PiecedText } from "./piecedText";

export const DEFAULT_ENCODING = "utf8";

/** A file's content, with what it takes to write the same bytes again. */
export interface SourceText {
  /** Without the BOM, and with line ends as they are. */
  readonly text: string;
  readonly encoding: string;
  readonly bom: boolean;
  /** Some bytes do not fit the encoding. They stand in `text` as U+FFFD, so it cannot give them back. */
  readonly lossy?: boolean;
  /** The same text, if an editor holds it. Reading from this spares a copy of the whole at each keystroke. */
  readonly pieced?: PiecedText;
}

const BYTE_ORDER_MARKS = Object.entries({ utf8: "efbbbf", utf16le: "fffe", utf16be: "feff" });

export function isEncoding(name: string): boolean {
  return iconv.encodingExists(name);
}

/** A byte-order mark decides, and else the stated encoding. Nothing is guessed. */
export function decode(bytes: Buffer, stated = DEFAULT_ENCODING): SourceText {
  const [marked] = BYTE_ORDER_MARKS.find(([, mark]) => bytes.toString("hex", 0, 3).startsWith(mark)) ?? [];
  // As on the web, Latin-1 means Windows-1252, which has letters and quotes where the standard has control codes.
  const encoding = marked ?? stated.replace(/^(?:latin-?1|iso-?8859-?1)$/i, "windows-1252").replace(/^utf-8$/i, "utf8");
  const source = { text: iconv.decode(bytes, encoding), encoding, bom: marked !== undefined };
  return source.text.includes("\uFFFD") && !encode(source)?.equals(bytes) ? { ...source, lossy: true } : source;
}

/** Undefined if the encoding lacks a character of the text. */
export function encode({ text, encoding, bom }: SourceText): Buffer | undefined {
  const bytes = iconv.encode(text, encoding, { addBOM: bom });
  return iconv.decode(bytes, encoding, { stripBOM: bom }) === text ? bytes : undefined;
}

/** For a `lossy` text: what is wrong, and where. */
export function misfitIn({ text, encoding, bom }: SourceText): { message: string; offset: number } {
  const remedy = bom
    ? "Its byte-order mark names that encoding, so the file is damaged there."
    : 'Name its encoding with --encoding, or as "encoding" in nestling.json: for example windows-1252 (Latin-1) or windows-1251.';
  return {
    message: `The file has bytes that are not ${titleOf(encoding)}, first here. ${remedy}`,
    offset: text.indexOf("\uFFFD"),
  };
}

export function titleOf(encoding: string): string {
  return encoding.replace(/^utf-?(\d+)(.*)/i, (_, bits: string, order: string) => `UTF-${bits}${order.toUpperCase()}`);
}
