import { describe, expect, test } from "vitest";
import { convert, type ConvertOptions } from "../../server/src/formats/convert/convert";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { streamKindOf } from "../../server/src/formats/streamKind";
import { codesIn, conll, entitiesIn, inMemory, lines, open, pathOf, type Contents } from "./support";

const asLines = (...records: unknown[]) => lines(...records.map((record) => JSON.stringify(record)));
const jsonl = (...records: unknown[]) => open({ "a.jsonl": asLines(...records) });
const read = (contents: Contents, name: string, options = {}) =>
  readCorpus([pathOf(name)], { files: inMemory(contents), ...options });
const besideCorpus = (name: string, content: string) => read({ "a.conll": "Turku\tB-LOC\n", [name]: content }, ".");

const text = "Ines met Ivo";
const tokens = text.split(" ");
const sound = { text, label: [[0, 4, "PER"]] };

describe("JSON labels in a shape that is not read", () => {
  const SHAPES: [string, object][] = [
    ["mentions", { text, mentions: [{ s: 0, e: 4, t: "PER" }] }],
    ["found", { text, found: [{ surface: "Ines", kind: "person" }] }],
    ["pairs", { text, pairs: [["Ines", "PER"]] }],
    ["PER", { text, PER: ["Ines", "Ivo"] }],
    ["entities", { text, entities: { people: ["Ines"] } }],
    ["gold", { text, gold: { Ines: "PER" } }],
    ["answer_span", { text, answer_span: { start: 0, end: 4, label: "PER" } }],
    ["work", { text, work: [{ by: "a", done: { marks: [[0, 4, "PER"]] } }] }],
    ["output", { text, output: '[{"start": 0, "end": 4, "label": "PER"}]' }],
    ["ner", { text, ner: "Ines:PER" }],
    ["marked", { text, marked: "<PER>Ines</PER> met Ivo" }],
    ["y", { tokens, y: ["PER", "O", "PER"] }],
    ["y", { tokens, y: [1, 0, 1] }],
  ];

  test.each(SHAPES)("are an error that names %s: %j", (key, record) => {
    const named = expect.stringContaining(`"${key}`);
    expect(jsonl(sound, record).problems).toMatchObject([{ severity: "error", message: named }]);
    expect(() => read({ "b.jsonl": asLines(record) }, "b.jsonl")).toThrow(`"${key}`);
    expect(besideCorpus("b.jsonl", asLines(record)).problems).toMatchObject([{ code: "unreadable", message: named }]);
  });

  test.each([
    { keywords: ["Ines"], title: "Ines", topic: "PEOPLE", meta: { source: "AP", page: 1, line: 2 } },
    { media: [{ type: "photo", width: 640, height: 480 }], annotator: "Ines (senior)" },
    { comments: [{ id: 1, user: 2, body: "Fine" }], cats: { NEWS: 1 }, size: [3, 4] },
    {
      tokens,
      label: [[0, 1, "PER"]],
      input_ids: [101, 0, 7],
      attention_mask: [1, 1, 0],
      heads: [2, 0, 2],
      upos: ["X", "O", "X"],
    },
  ])("other fields are no error: %j", (fields) => {
    expect(jsonl({ ...sound, ...fields }).problems).toEqual([]);
  });

  test("a length may stand for the end", () => {
    const file = jsonl({ text, mentions: [{ offset: 9, length: 3, category: "PER" }] });
    expect([entitiesIn(file), file.problems]).toEqual([["PER Ivo"], []]);
  });

  test("labels are found after any number of records without", () => {
    const late = asLines(...Array.from({ length: 300 }, () => ({ text })), sound);
    expect(entitiesIn(besideCorpus("b.jsonl", late))).toContain("PER Ines");
  });
});

describe("in a folder", () => {
  test("one text that seems to hold labels does not keep the others from being read", () => {
    const { files, problems } = read({ "a.txt": text, "b.txt": "[PER Ines] met [PER Ivo]\n" }, ".", {
      plainText: true,
    });
    expect(files.flatMap(({ documents }) => documents.flatMap(({ sentences }) => sentences))).toMatchObject([
      { tokens },
    ]);
    expect(problems).toMatchObject([{ path: pathOf("b.txt"), code: "unreadable" }]);
  });

  test("a run's sentences are no part of the corpus", () => {
    const run = { "runs/a/run.json": "{}", "runs/a/events.jsonl": "", "runs/a/scored.jsonl": asLines({ tokens }) };
    expect(read({ "a.conll": "Turku\tB-LOC\n", ...run }, ".").files).toHaveLength(1);
  });

  test.each([
    ["b.jsonl", asLines({ body: text, label: [[0, 4, "PER"]] })],
    ["b.json", JSON.stringify({ 7: { passage: text, marks: [{ mention: "Ines", type: "PER" }] } }, null, 1)],
    ["b.json", JSON.stringify({ file: "a.txt", spans: [{ start: 0, end: 4, label: "PER" }] })],
    ["b.csv", `id,text,label\n1,${text},"[{""start"":0,""end"":4,""labels"":[""PER""]}]"\n`],
    ["b.csv", `text;gold\n${text};[(0, 4, 'PER')]\n`],
    ["b.csv", `text,start,end,label\n${text},0,4,PER\n`],
    ["b.tsv", `sentence\tentities\n${text}\tInes\n`],
    ["b.tsv", "d1\t0\t4\tPER\nd1\t9\t12\tPER\n"],
    ["b.txt", "[Ines](person) met [Ivo](person)\n"],
    ["b.txt", "[PER Ines] met [PER Ivo]\n"],
    ["b.xml", '<doc><TEXT>Ines</TEXT><NAME start="0" end="4" TYPE="PATIENT"/></doc>'],
  ])("%s is an error: %j", (name, content) => {
    expect(besideCorpus(name, content).problems).toMatchObject([{ path: pathOf(name), code: "unreadable" }]);
  });

  test.each([
    ["b.csv", `id,text,label\n1,${text},positive\n`],
    ["b.json", JSON.stringify({ note: "First run", byType: [{ type: "PER", gold: 3, correct: 2 }], at: [1, 2, "s"] })],
    ["config.json", JSON.stringify({ id2label: ["O", "B-PER", "I-PER"], label2id: { O: 0, "B-PER": 1, "I-PER": 2 } })],
    ["b.txt", "Dear <PERSON>, we met in <LOCATION> and at <ORG>, with <PER>.\n"],
    ["counts.csv", "split,text,entities\ntrain,100,20\n"],
    ["guidelines.txt", "[Bank of Oslo](ORG) and [Oslo](LOC)\n"],
    ["b.txt", "See [the guide](docs/guide.md) and [this](https://example.org).\n"],
  ])("%s is passed over: %j", (name, content) => {
    expect(besideCorpus(name, content).problems).toEqual([]);
  });
});

describe("offsets without the entity's text", () => {
  const plain = Array.from({ length: 250 }, () => sound);
  test.each([
    ["code points", "🚢🚢 Ines met Ivo", 3, []],
    ["UTF-16 units", "🚢🚢 Ines met Ivo", 5, ["offset-convention"]],
    ["UTF-8 bytes", "Så Ines met Ivo", 4, ["offset-convention"]],
    ["LF for CRLF", "So\r\nInes met Ivo", 3, ["offset-convention"]],
  ])("count %s, however late in the file that shows", (_, text, start, codes) => {
    const file = jsonl(...plain, { text, label: [[start, start + 4, "NAME"]] });
    expect([entitiesIn(file).at(-1), codesIn(file)]).toEqual(["NAME Ines", codes]);
  });

  test("a text without spaces follows the rest of its file, and alone it gets a warning", () => {
    const chinese = { text: "🚢去北京了", label: [[3, 5, "LOC"]] };
    expect(entitiesIn(jsonl(chinese, { text: "🚢 Ines met", label: [[3, 7, "PER"]] }))).toEqual([
      "LOC 北京",
      "PER Ines",
    ]);
    expect(jsonl(chinese).problems).toMatchObject([{ message: expect.stringContaining("emoji") }]);
  });
});

describe("converting", () => {
  const run = (record: object, to: ConvertOptions["to"]) => {
    const { output, losses } = convert([jsonl(record)], { to });
    return { output: output as string, losses: [...losses.counts.keys()].join("\n") };
  };
  const region = { from_name: "ner", to_name: "body", type: "labels", value: { start: 0, end: 4, labels: ["PER"] } };
  const task = { id: 7, project: 2, data: { body: text, url: "u" }, annotations: [{ result: [region] }] };

  test("a task goes back to Label Studio with its id, its fields and its names", () => {
    const { output, losses } = run(task, "label-studio");
    expect([JSON.parse(output), losses]).toMatchObject([[task], ""]);
  });

  test("another tool's fields become a task's data", () => {
    const { output, losses } = run({ id: "a", ...sound, meta: { source: "AP" } }, "label-studio");
    expect([JSON.parse(output)[0].data, losses]).toEqual([{ text, doc_id: "a", meta: { source: "AP" } }, ""]);
  });

  test.each<[object, ConvertOptions["to"], string]>([
    [task, "jsonl", '"project", "url"'],
    [{ ...sound, meta: { source: "AP" } }, "spacy", '"meta"'],
    [{ tokens, id: 4, pos: ["N", "V", "N"], entities: [] }, "label-studio", '"id", "pos"'],
    [{ text, spans: [{ start: 0, end: 4, label: "PER", kb_id: "Q1" }] }, "label-studio", '"kb_id"'],
    [{ ...task, annotations: [{ lead_time: 9, result: [region] }] }, "label-studio", '"lead_time"'],
    [{ ...task, annotations: [{ result: [region, { type: "choices", value: {} }] }] }, "label-studio", '"choices"'],
  ])("what is left of %j in %s is named", (record, to, names) => {
    expect(run(record, to).losses).toContain(names);
  });

  test("--flat leaves one tag on each token, and counts the rest", () => {
    const file = conll(lines("a\tB-ORG|B-LOC", "", "b\tB-ORG", "c\tI-ORG|B-PER", "d\tO|I-PER"));
    const { output, losses } = convert([file], { to: "conll", flat: true });
    expect(output).toBe("a\tB-LOC\n\nb\tB-ORG\nc\tI-ORG\nd\tO\n\n");
    expect([...losses.counts]).toEqual([[expect.stringContaining("share a token"), 2]]);
  });
});

describe("a table is not tagged as prose", () => {
  const table = 'id,text\n1,Ines met Ivo.\n2,"Ivo, of\nGhent, left."\n';
  test.each([
    ["a.csv", table],
    ["a.tsv", table.replace(/^(id|\d),/gm, "$1\t")],
    ["-", table],
  ])("%s gives its texts", (name, content) => {
    const files = inMemory({ [name]: content });
    expect(streamKindOf(pathOf(name), files.read(pathOf(name))!, files)).toBeUndefined();
    expect(read({ [name]: content }, name, { plainText: true }).documents).toMatchObject([
      { id: "1", prose: "Ines met Ivo." },
      { id: "2", prose: "Ivo, of\nGhent, left." },
    ]);
  });

  test.each([
    ["id,remark\n1,Ines met Ivo.\n", /no column "text".*--format text/],
    ["id,text\n1,Ivo, of Ghent\n", /Row 2 has 3 cells.*quotes/],
  ])("%j is refused", (content, message) => {
    expect(() => read({ "a.csv": content }, "a.csv", { plainText: true })).toThrow(message);
  });
});

test.each(["", "  ", "\t"])("a blank line %j in the middle of a sentence is reported", (blank) => {
  const rows = (...words: string[]) => words.map((word) => `${word}\t${/^I/.test(word) ? "B-PER" : "O"}`);
  const cut = lines(...rows("Ines"), blank, ...rows("left", "."), "", ...rows("Ivo", "came", "."));
  expect(codesIn(conll(cut))).toEqual(["stray-blank-line"]);
  expect(codesIn(conll(cut + lines("", ...rows("so", "."))))).toEqual([]);
});

test("WebAnno offsets that do not fit their token are reported", () => {
  const webAnno = (...rows: string[]) =>
    open({ "a.tsv": lines("#FORMAT=WebAnno TSV 3.3", "#T_SP=ner.NamedEntity|value", "", ...rows) });
  expect(codesIn(webAnno("1-1\t0-5\tLOC\t_"))).toEqual(["offset-mismatch"]);
  const part = webAnno("1-1\t0-9\tex-Turkus\t_", "1-1.1\t2-7\tTurku\tLOC");
  expect([entitiesIn(part), codesIn(part)]).toEqual([[], ["offset-mismatch"]]);
});
