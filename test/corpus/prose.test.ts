import { expect, test } from "vitest";
import { sentenceStarts } from "../../server/src/corpus/splitSentences";
import { tokenise, tokenText } from "../../server/src/corpus/tokenise";

test.each([
  ["Turku's port (est. 1,149.5)", "Turku/'/s/port/(/est/./1,149.5/)"],
  ["Malmo\u0308 Gö\u00ADte\u00ADborg \u200B ok", "Malmö/Göteborg/ok"],
  ["a👩🏽‍🚀b 🇫🇮🇸🇪", "a/👩🏽‍🚀/b/🇫🇮/🇸🇪"],
  ["東京ABC", "東/京/ABC"],
  ["ภาษาไทย", "ภาษา/ไทย"],
])("%j is cut into tokens", (text, tokens) => {
  expect(
    tokenise(text)
      .map((range) => tokenText(text, range))
      .join("/"),
  ).toBe(tokens);
});

const sentences = (text: string) => sentenceStarts(text).map((start, i, all) => text.slice(start, all[i + 1]).trim());

test("sentences end at stops and line ends, but not after a title, an initial, or in wrapped text", () => {
  expect(sentences("Port news\r\nDr. Ines J. Kask rows\nto Turku. She won! 好。好。")).toEqual([
    "Port news",
    "Dr. Ines J. Kask rows\nto Turku.",
    "She won!",
    "好。",
    "好。",
  ]);
});

test("a long paragraph is split as its sentences would be alone", () => {
  const all = Array.from(
    { length: 400 },
    (_, i) => `Boat ${i} left at 3.15 p.m. on a ${"very ".repeat(i % 7)}calm day.`,
  );
  expect(sentences(all.join(" "))).toEqual(all);
});
