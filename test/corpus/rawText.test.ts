import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Splitter } from "../../server/src/corpus/rawText/splitter";
import { learnWordModel } from "../../server/src/corpus/rawText/wordModel";
import { fuzzing } from "../support/fuzzing";

/** A corpus of these sentences, three times over. `[` and `]` stand around entities. */
function trainedOn(...sentences: string[]) {
  const labelled = sentences.map((sentence) => {
    const words = sentence.split(" ");
    const starts = words.flatMap((word, index) => (word.startsWith("[") ? index : []));
    const ends = words.flatMap((word, index) => (word.endsWith("]") ? index + 1 : []));
    const entities = starts.map((start, index) => ({ start, end: ends[index]!, type: "X" }));
    return { tokens: words.map((word) => word.replace(/[[\]]/g, "")), entities };
  });
  return new Splitter(learnWordModel([...labelled, ...labelled, ...labelled]));
}

const cut = (splitter: Splitter, text: string) => splitter.sentencesOf(text).map(({ tokens }) => tokens.join(" "));

describe("tokens follow the training data", () => {
  const text = "The U.S. Navy didn’t buy Turku's well-known 2,400 boats.";

  test("as the Penn Treebank cuts them, also for words that it never had", () => {
    const splitter = trainedOn("The [U.S.] did n't sell [Ghent] 's long-lost 1,000 ships .");
    expect(cut(splitter, text)).toEqual(["The U.S. Navy did n’t buy Turku 's well-known 2,400 boats ."]);
  });

  test("at every sign", () => {
    const splitter = trainedOn("The [U . S .] didn ' t sell [Ghent] ' s long - lost 1 , 000 ships .");
    expect(cut(splitter, text)).toEqual(["The U . S . Navy didn ’ t buy Turku ' s well - known 2 , 400 boats ."]);
  });

  test("by the character, or by the words of an unspaced script", () => {
    expect(cut(trainedOn("[北 京] 有 1 9 座 桥 。"), "上海有25座桥。")).toEqual(["上 海 有 2 5 座 桥 。"]);
    expect(cut(trainedOn("[北京] 的 大学 很 有名 。"), "大学在北京。")).toEqual(["大学 在 北京 。"]);
  });

  test("but a sign that the data leaves only on words outside entities is cut off", () => {
    const splitter = trainedOn("in cells, [actin] , and [myosin] , bind");
    expect(cut(splitter, "so tubulin, binds")).toEqual(["so tubulin , binds"]);
  });
});

describe("lines", () => {
  const splitter = new Splitter();

  test.each(["\n", "\r\n"])("a wrap ends no sentence, and a heading does (%j)", (lineEnd) => {
    const text = [
      "Harbour News",
      "After many years at sea she joined the Bank of",
      "Turku, where she worked for a while with Ines",
      "Varga. She left.",
    ];
    expect(cut(splitter, text.join(lineEnd))).toEqual([
      "Harbour News",
      "After many years at sea she joined the Bank of Turku , where she worked for a while with Ines Varga .",
      "She left .",
    ]);
  });

  test("the rows of a list stay apart", () => {
    expect(cut(splitter, "Turku 3 Ghent 1\nLille 2 Tartu 2\n")).toHaveLength(2);
  });

  test("a text gives the same sentences whole and passage by passage, and loses no character", () => {
    const pieces = fc.constantFrom("Turku ", "U.S. ", "won", ". ", ".", "\n", "\r\n", "\n\n", "🚢", "-", " ");
    const learnt = trainedOn("The [U.S.] won .");
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
        const text = parts.join("");
        const end = learnt.passageEnds(text)[0] ?? 0;
        expect([...cut(learnt, text.slice(0, end)), ...cut(learnt, text.slice(end))]).toEqual(cut(learnt, text));
        expect(cut(learnt, text).join("").replaceAll(" ", "")).toBe(text.replace(/\s/g, ""));
      }),
      fuzzing,
    );
  });
});
