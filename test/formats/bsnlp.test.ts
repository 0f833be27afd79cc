import { describe, expect, test } from "vitest";
import { readMentionLists } from "../../server/src/formats/bsnlp/lists";
import { readCorpus } from "../../server/src/formats/readCorpus";
import {
  add,
  bsnlp,
  changed,
  codesIn,
  entitiesIn,
  fixed,
  inMemory,
  lines,
  open,
  pathOf,
  rawText,
  remove,
  replace,
  tokensIn,
} from "./support";

const row = (form: string, type: string) => `${form}\t${form}\t${type}\t${type}-${form.replaceAll(" ", "-")}`;
const list = (...rows: string[]) => lines("pl-1", ...rows);

describe("matching", () => {
  test("every occurrence as whole words, the longest first, in the title and the body but not the header", () => {
    const file = bsnlp(
      "Port Oslo\r\n\r\nOslo, Oslofjord i Port\u00A0 Oslo.",
      list(row("Oslo", "LOC"), row("Port Oslo", "ORG")),
    );
    expect(entitiesIn(file)).toEqual(["ORG Port Oslo", "LOC Oslo", "ORG Port\u00A0 Oslo"]);
    expect(tokensIn(file)[0]).toBe("Port/Oslo");
    expect(file.documents[0]).toMatchObject({ id: "news/pl/pl-1", origin: { topic: "news", language: "pl" } });
  });

  test("case counts, except in a lower-cased list or for a form that is never spelled so", () => {
    expect(entitiesIn(bsnlp("Łódź i łódź, TARTU", list(row("Łódź", "LOC"), row("Tartu", "LOC"))))).toEqual([
      "LOC Łódź",
      "LOC TARTU",
    ]);
    expect(entitiesIn(bsnlp("Łódź i łódź", list("łódź\tłódź\tLOC\t7")))).toEqual(["LOC Łódź", "LOC łódź"]);
  });

  test.each([
    [row("Ghent", "LOC"), "form-not-found", "Delete the row", []],
    [row("Tart", "LOC"), "form-not-found", 'Change the form to "Tartu"', ["Tartu\tTart\tLOC\tLOC-Tart"]],
    [row("Port Oslo", "LOC"), "form-with-two-types", "Delete the row", []],
    [row("Oslo", "LOC"), "form-covered", "Delete the row", []],
    ["Tartu\tTartu\tGPE\t1", "unknown-type", "Change to LOC", ["Tartu\tTartu\tLOC\t1"]],
    ["Tartu LOC", "malformed-line", "Delete the line", []],
  ])("%j is reported", (line, code, title, mended) => {
    const text = list(row("Port Oslo", "ORG"), line);
    const file = bsnlp("Port Oslo i Tartu", text);
    expect(entitiesIn(file)).toEqual(["ORG Port Oslo"]);
    expect(codesIn(file)).toEqual([code]);
    expect(fixed(file, text, title)).toBe(list(row("Port Oslo", "ORG"), ...mended));
  });
});

describe("layouts", () => {
  test("files pair by their id within one topic and language, whatever their names", () => {
    const contents = {
      "raw/eu/PL/file_5_pl.txt": `\uFEFF${rawText("Tartu i Oslo", "5")}`,
      "raw/eu/PL/5.txt": rawText("Nic", "6"),
      "raw/trump/PL/file_5_pl.txt": rawText("Tartu i Oslo", "5"),
      "annotated/eu/pl/5.txt": "\uFEFF5\r\ntartu\ttartu\tLOC\t1\r\n",
      "annotated/eu/pl/6.txt": "6\n",
      "annotated/trump/pl/5.txt": "5\noslo\toslo\tMISC\t2\n",
    };
    const { documents, problems } = readCorpus([pathOf(".")], { files: inMemory(contents) });
    expect(documents.map((document) => [document.id, ...entitiesIn({ documents: [document] })])).toEqual([
      ["eu/pl/5", "LOC Tartu"],
      ["eu/pl/6"],
      ["trump/pl/5", "MISC Oslo"],
    ]);
    expect(problems).toEqual([]);
  });

  test("a pair may share a folder, and a wrong id is repaired", () => {
    const text = lines("pl-9", row("Oslo", "LOC"));
    const file = open({ "a.out": text, "a.txt": rawText("Oslo") });
    expect(entitiesIn(file)).toEqual(["LOC Oslo"]);
    expect(fixed(file, text, 'Set the id to "pl-1"')).toBe(list(row("Oslo", "LOC")));
  });

  test("a raw text without a list can be read, and a list without its text can be scored", () => {
    expect(tokensIn(open({ "news/raw/pl/a.txt": rawText("Do Oslo") }))).toEqual(["Do/Oslo"]);
    const files = inMemory({ "news/pl/a.out": list("Oslo\tOslo\tloc") });
    expect(readMentionLists([pathOf(".")], files).lists).toMatchObject([
      { id: "news/pl/pl-1", mentions: [{ form: "Oslo", type: "LOC" }] },
    ]);
    expect(() => readCorpus([pathOf("news/pl/a.out")], { files })).toThrow("No raw text has this list's id");
  });

  test("rows with offsets label one occurrence, and can nest", () => {
    const text = lines(`2\t11\t${row("Port Oslo", "ORG")}`);
    const file = open({ "raw/news/pl/a.txt": "🚢 Port Oslo, Port Oslo", "ner/news/pl/a.tsv": text });
    expect(entitiesIn(file)).toEqual(["ORG Port Oslo"]);
    expect(changed(file, text, add("LOC", 2, 3))).toBe(`${text}7\t11\t${row("Oslo", "LOC")}\n`);
    expect(changed(file, text, replace(["ORG", 1, 3], ["LOC", 2, 3]))).toBe(
      "7\t11\tOslo\tPort Oslo\tLOC\tORG-Port-Oslo\n",
    );
    expect(changed(file, text, remove("ORG", 1, 3))).toBe("");
  });
});

describe("editing", () => {
  const text = list(row("Ines", "PER"), row("Port Oslo", "ORG"));
  const file = bsnlp("Ines, Port Oslo, Lille, Tartu, Tartu", text);

  test("an outermost entity adds a row, in order if the rows are sorted", () => {
    expect(changed(file, text, add("LOC", 5, 6))).toBe(
      list(row("Ines", "PER"), row("Lille", "LOC"), row("Port Oslo", "ORG")),
    );
  });

  test("an inner entity, or a type from elsewhere, is not held", () => {
    const { edits, refused } = file.plan([add("LOC", 3, 4), add("GPE", 5, 6)]);
    expect(edits).toEqual([]);
    expect(refused.map(({ reason }) => reason)).toEqual([
      expect.stringContaining("only the types"),
      "BSNLP cannot hold an entity inside another.",
    ]);
  });

  test("a row that claims other mentions warns", () => {
    expect(file.plan([add("LOC", 7, 8)]).warnings).toEqual([expect.stringContaining("labels 1 other mention")]);
  });

  test("retyping keeps the lemma and the id, and deleting takes the row", () => {
    expect(changed(file, text, replace(["PER", 0, 1], ["PRO", 0, 1]))).toBe(text.replace("\tPER\t", "\tPRO\t"));
    expect(changed(file, text, remove("PER", 0, 1))).toBe(list(row("Port Oslo", "ORG")));
  });
});

test.each([
  ["around it", add("LOC", 1, 3)],
  ["across it", add("LOC", 3, 5)],
])("a row that would take another entity's label is not held: %s", (_, change) => {
  const list = lines("pl-1", "Waterford\tWaterford\tLOC\t1", "Nowy Port\tNowy Port\tLOC\t2");
  const file = bsnlp("Do miasta Waterford dawny Nowy Port", list);
  expect(file.plan([change])).toMatchObject({ edits: [], refused: [{ change }] });
});
