import { describe, expect, test } from "vitest";
import { completionsAt } from "../../server/src/formats/completion";
import { renameType } from "../../server/src/formats/renameType";
import { applyEdits } from "../../server/src/formats/text";
import { brat, bsnlp, codesIn, conll, fixed, lines, pathOf } from "./support";

describe("labels", () => {
  test("a type is unknown if nestling.json lacks it, or if it looks like a slip", () => {
    expect(codesIn(conll("Turku B-GPE\n", { types: ["LOC"] }))).toEqual(["unknown-type"]);
    const beside = (type: string) => `${"a B-DNA\n".repeat(5)}b B-${type}\n`;
    expect(["dna", "DAN", "DNAA", "RNA"].map((type) => codesIn(conll(beside(type))).length)).toEqual([1, 1, 1, 0]);
    expect(fixed(conll(beside("DAN")), beside("DAN"), "Change the type to DNA")).toBe(beside("DNA"));
  });

  test("crossing spans can be nested or parted", () => {
    const ann = lines("T1\tORG 0 3\ta b", "T2\tLOC 2 5\tb c");
    const file = brat("a b c", ann);
    expect(codesIn(file)).toEqual(["crossing-spans"]);
    expect(fixed(file, ann, 'Extend ORG "a b" to contain the other')).toBe(ann.replace("0 3\ta b", "0 5\ta b c"));
    expect(fixed(file, ann, 'Start LOC "b c" after the other')).toBe(ann.replace("2 5\tb c", "4 5\tc"));
  });
});

describe("renaming a type", () => {
  test("keeps IOB1 neighbours apart, and leaves tokens alone", () => {
    const text = lines("GPE I-GPE", "Lille I-LOC", "Metz B-LOC");
    const { edits } = renameType([conll(text)], "GPE", "LOC");
    expect(applyEdits(text, edits.get(pathOf("a.conll"))!)).toBe(lines("GPE I-LOC", "Lille B-LOC", "Metz B-LOC"));
  });

  test("reaches every BRAT line and both configuration files", () => {
    const contents = (type: string) => ({
      "a.ann": lines(`T1\t${type} 0 1;4 5\ta c`, "T2\tGPE_LOC 2 3\tb"),
      "annotation.conf": lines(
        "[entities]",
        "# GPE is a polity",
        `\t${type}`,
        "GPE_LOC",
        "[relations]",
        `<P>=PER|${type}`,
        `In\tArg1:${type}|GPE_LOC, Arg2:${type}`,
        "[attributes]",
        "Kind\tArg:<ENTITY>, Value:GPE|Other",
      ),
      "visual.conf": lines("[labels]", `${type} | GPE`, "[drawing]", `${type}\tbgColor:red`),
    });
    const { edits } = renameType([brat("a b c", "", contents("GPE"))], "GPE", "State");
    const renamed = Object.entries(contents("GPE")).map(([name, text]) => [
      name,
      applyEdits(text, edits.get(pathOf(name))!),
    ]);
    expect(Object.fromEntries(renamed)).toEqual(contents("State"));
  });

  test("into a declared type drops the old declaration", () => {
    const conf = lines("[entities]", "GPE", "LOC");
    const { edits } = renameType([brat("", "", { "annotation.conf": conf })], "GPE", "LOC");
    expect(applyEdits(conf, edits.get(pathOf("annotation.conf"))!)).toBe(lines("[entities]", "LOC"));
  });

  test("is refused by a format with a fixed set of types", () => {
    const { edits, refused } = renameType([bsnlp("Oslo", "pl-1\nOslo\tOslo\tLOC\t1\n")], "LOC", "GPE");
    expect([edits.size, refused.length]).toEqual([0, 1]);
  });
});

describe("completion", () => {
  const at = (marked: string, read: (text: string) => ReturnType<typeof conll> = conll) => {
    const text = marked.replace("‸", "");
    const found = completionsAt(read(text), text, marked.indexOf("‸"), ["LOC", "ORG"]);
    return found && [text.slice(found.range.from, found.range.to), ...found.labels];
  };

  test("offers the tags that may follow the line above", () => {
    expect(at("in O\r\nTurku B-ORG\r\nPort ‸")).toEqual(["", "I-ORG", "B-LOC", "B-ORG", "O"]);
    expect(at("Turku B-ORG\n\nPort B‸-L\nin O")).toEqual(["B-L", "B-LOC", "B-ORG", "O"]);
    expect(at("Le\tB-ORG|B-LOC\nHavre\tL-ORG|‸\n\nAda\tU-PER")).toEqual([
      "",
      "I-LOC",
      "L-LOC",
      "B-LOC",
      "U-LOC",
      "B-ORG",
      "U-ORG",
    ]);
    expect(at("Tur‸ku B-ORG\n")).toBeUndefined();
  });

  test("offers types in the type field of a standoff file", () => {
    expect(at("T1\tL‸O 0 1\ta", (ann) => brat("a", ann))).toEqual(["LO", "LOC", "ORG"]);
    expect(at("T1\tLOC 0 1\t‸", (ann) => brat("a", ann))).toBeUndefined();
    expect(at("pl-1\nOslo\tOslo\t‸", (list) => bsnlp("Oslo", list))).toContain("EVT");
  });
});
