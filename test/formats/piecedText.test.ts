import fc from "fast-check";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PiecedText } from "../../server/src/formats/piecedText";
import { linesOf } from "../../server/src/formats/text";
import { fuzzing } from "../support/fuzzing";

const text = (maxLength: number) =>
  fc
    .array(fc.constantFrom("a", "bc", "🚢", "\n", "\n", "\r", "\r\n"), { maxLength, size: "max" })
    .map((parts) => parts.join(""));
const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(12), text(8)), { minLength: 1, maxLength: 5 });

/** Calls `check` after each edit to a text whose pieces are a few characters long. */
function afterEdits(check: (pieced: PiecedText, plain: string, before: PiecedText) => void) {
  const property = fc.property(text(40), edits, fc.integer({ min: 1, max: 6 }), (plain, edits, pieceLength) => {
    let pieced = PiecedText.of(plain, pieceLength);
    for (const [at, deleted, newText] of edits) {
      const [from, to] = [Math.min(at, plain.length), Math.min(at + deleted, plain.length)];
      const before = pieced;
      pieced = pieced.replace({ from, to }, newText);
      plain = plain.slice(0, from) + newText + plain.slice(to);
      check(pieced, plain, before);
    }
  });
  fc.assert(property, fuzzing);
}

const upTo = (last: number) => Array.from({ length: last + 2 }, (_, index) => index - 1);

test("a text in pieces has the slices and lines of the plain one", () => {
  afterEdits((pieced, plain) => {
    const starts = upTo(plain.length).slice(1);
    expect([pieced.toString(), pieced.length]).toEqual([plain, plain.length]);
    expect(starts.map((from) => pieced.slice(from, from + 9))).toEqual(
      starts.map((from) => plain.slice(from, from + 9)),
    );
    const middle = plain.length >> 1;
    expect([...pieced.linesFrom(middle)]).toEqual(
      [...linesOf(plain, middle)].map(({ text, next }) => ({ text, next })),
    );
  });
});

test("its positions are those of the protocol's reference library, also outside the text", () => {
  afterEdits((pieced, plain) => {
    const reference = TextDocument.create("", "", 0, plain);
    const offsets = upTo(plain.length + 1);
    const positions = upTo(reference.lineCount).flatMap((line) =>
      [-1, 0, 1, 99].map((character) => ({ line, character })),
    );
    expect(offsets.map((offset) => pieced.positionAt(offset))).toEqual(
      offsets.map((offset) => reference.positionAt(offset)),
    );
    expect(positions.map((at) => pieced.offsetAt(at))).toEqual(positions.map((at) => reference.offsetAt(at)));
  });
});

test("it finds all that two versions share at their ends, however each was cut", () => {
  afterEdits((pieced, plain, before) => {
    const old = before.toString();
    const shorter = Math.min(old.length, plain.length);
    let [prefix, suffix] = [0, 0];
    while (prefix < shorter && old[prefix] === plain[prefix]) prefix++;
    while (prefix + suffix < shorter && old.at(-1 - suffix) === plain.at(-1 - suffix)) suffix++;
    expect(pieced.sharedWith(before)).toEqual({ prefix, suffix });
    expect(pieced.sharedWith(PiecedText.of(old, 9))).toEqual({ prefix, suffix });
  });
});
