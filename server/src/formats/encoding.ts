import { isUtf8 } from "node:buffer";
import type { PiecedText } from "./piecedText";

export type Encoding = "utf8" | "utf16le" | "utf16be" | "latin1";

/** A file's content, with what it takes to write the same bytes again. */
export interface SourceText {
  /** Without the BOM, and with line ends as they are. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly bom: boolean;
  /** Some bytes were not valid in the encoding, so `text` cannot give them back. */
  readonly lossy?: boolean;
  /** The same text, if an editor holds it. Reading from this spares a copy of the whole at each keystroke. */
  readonly pieced?: PiecedText;
}

export const encodingTitles: Record<Encoding, string> = {
  utf8: "UTF-8",
  utf16le: "UTF-16 LE",
  utf16be: "UTF-16 BE",
  latin1: "Latin-1",
};

/** Bytes 0x80 to 0x9F as Windows reads them. Files called Latin-1 mean these, never the control characters. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

export function decode(bytes: Buffer): SourceText {
  const { encoding, lossy } = detectEncoding(bytes);
  const text = decodeAs(bytes, encoding);
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding, bom, ...(lossy && { lossy }) };
}

/** Undefined if the encoding lacks a character of the text. */
export function encode({ text, encoding, bom }: SourceText): Buffer | undefined {
  const whole = bom ? `\uFEFF${text}` : text;
  if (encoding === "utf16be") return Buffer.from(whole, "utf16le").swap16();
  if (encoding !== "latin1") return Buffer.from(whole, encoding);
  const narrow = whole.replace(/[\u0100-\uFFFF]/g, (wide) => String.fromCharCode(0x80 + WINDOWS_1252.indexOf(wide)));
  const bytes = Buffer.from(narrow, "latin1");
  return decodeAs(bytes, "latin1") === whole ? bytes : undefined;
}

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding === "utf16be") {
    return Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString("utf16le");
  }
  const text = bytes.toString(encoding);
  return encoding === "latin1" ? text.replace(/[\x80-\x9F]/g, (c) => WINDOWS_1252[c.charCodeAt(0) - 0x80]!) : text;
}

function detectEncoding(bytes: Buffer): { encoding: Encoding; lossy: boolean } {
  const wide = utf16Order(bytes);
  if (wide) return { encoding: wide, lossy: bytes.length % 2 === 1 };
  if (isUtf8(bytes)) return { encoding: "utf8", lossy: false };
  // One damaged byte must not turn every accented letter of a UTF-8 file into two wrong ones.
  let balance = 0;
  for (const [character] of bytes.toString("utf8").matchAll(/[\u0080-\uFFFF]/g)) {
    balance += character === "\uFFFD" ? -1 : 1;
  }
  return balance >= 0 ? { encoding: "utf8", lossy: true } : { encoding: "latin1", lossy: false };
}

/** By the BOM, or else by the zero bytes that spaces, digits and line ends have on one side. */
function utf16Order(bytes: Buffer): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  const head = bytes.subarray(0, 2048);
  if (!head.includes(0)) return undefined;
  const zeros = (parity: number): number => head.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.abs(even - odd) < Math.max(2, head.length / 20)) return undefined;
  return odd > even ? "utf16le" : "utf16be";
}
