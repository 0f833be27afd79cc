import { describe, expect, test } from "vitest";
import { convert } from "../../server/src/formats/convert/convert";
import { jsonlLine, jsonlLinesWithText } from "../../server/src/formats/jsonl/write";
import type { OpenOptions } from "../../server/src/formats/open";
import {
  add,
  brat,
  changed,
  codesIn,
  entitiesIn,
  entity,
  first,
  lines,
  open,
  remove,
  replace,
  sentencesIn,
} from "./support";

const json = (text: string, options?: OpenOptions) => open({ "a.jsonl": text }, options);
const jsonl = (...records: unknown[]) =>
  json(lines(...records.map((record) => (typeof record === "string" ? record : JSON.stringify(record)))));
const tokens = ["🚢", "Turku", "Port"];
const text = tokens.join(" ");
const tags = ["O", "B-ORG", "I-ORG"];
const result = (start: number, end: number, type = "ORG") => [
  { type: "labels", value: { start, end, text: "Turku Port", labels: [type] }, score: 0.7 },
];

const RECORDS: Record<string, unknown> = {
  ours: { tokens, entities: [{ start: 1, end: 3, type: "ORG" }] },
  "entity mentions": { tokens, entity_mentions: [{ start: 1, end: 3, entity_type: "ORG" }] },
  "inclusive ends, as the text shows": { tokens, entities: [{ start: 1, end: 2, type: "ORG", text: "Turku Port" }] },
  "characters beside tokens": { tokens, text, spans: [{ start: 2, end: 12, label: "ORG", text: "Turku Port" }] },
  "a list in a string": { tokens, ner_tags: "['O', 'B-ORG', 'I-ORG']" },
  "numbers as text": { tokens, entities: [{ start: "1", end: "3", type: "ORG" }] },
  "Hugging Face": {
    tokens,
    pos_tags: [1, 2, 2],
    chunk_tags: ["O", "B-NP", "I-NP"],
    ner_tags: tags,
    spans: ["ORG: Turku Port"],
  },
  "tags under an unknown key": { words: tokens, pos: ["X", "N", "N"], bio: ["O", "ORG_B", "ORG_I"] },
  "bare types": { tokens, labels: ["O", "ORG", "ORG"] },
  "tags in one string": { text, labels: tags.join(" ") },
  "tokens that carry their tags": { tokens: tokens.map((word, i) => ({ word, pos: "N", ne: tags[i] })) },
  "lists for each sentence": { tokens: [["So"], tokens], ner_tags: [["O"], tags] },
  doccano: { id: 4, data: text, label: [[2, 12, "ORG"]] },
  "doccano with relations": { text, entities: [{ start_offset: 2, end_offset: 12, label: "ORG" }], relations: [] },
  Prodigy: {
    text,
    answer: "accept",
    spans: [
      { start: 2, end: 12, label: "ORG", score: 0.4 },
      { start: 2, end: 7, label: "PER", answer: "reject" },
    ],
  },
  "spaCy's pairs": [text, { entities: [[2, 12, "ORG"]] }],
  "spaCy's Doc": {
    text,
    ents: [],
    spans: { sc: [{ start: 2, end: 12, label: "ORG" }] },
    sents: [{ start: 0, end: 12 }],
    tokens: [{ id: 0, start: 0, end: 1 }],
  },
  "spaCy 2": {
    id: 0,
    paragraphs: [
      { sentences: [{ tokens: tokens.map((orth, i) => ({ orth, tag: "NN", ner: ["O", "B-ORG", "L-ORG"][i] })) }] },
    ],
  },
  GLiNER: { tokenized_text: tokens, ner: [[1, 2, "ORG"]] },
  DyGIE: { doc_key: "d", sentences: [["So"], tokens], ner: [[], [[2, 3, "ORG"]]], relations: [[], []] },
  W2NER: { sentence: tokens, ner: [{ index: [1, 2], type: "ORG" }], word: [[0], [1, 2]] },
  "CMeEE 2, whose ends are exclusive": {
    text,
    entities: [{ start_idx: 2, end_idx: 12, type: "ORG", entity: "Turku Port" }],
  },
  CLUENER: { text, label: { ORG: { "Turku Port": [[2, 11]] } } },
  "Label Studio, in UTF-16 units": {
    data: { body: text },
    annotations: [{ result: result(3, 13) }, { was_cancelled: true, result: [] }],
  },
  "Label Studio's short export": { text, annotator: 1, label: [result(2, 12)[0]!.value] },
  "spans one level down": { content: text, gold: { mentions: [{ span: [2, 12], tag: "ORG" }] } },
  "a tuple with its text": { text, entities: [["Turku Port", 2, 12, "ORG"]] },
};

const CONTAINERS: Record<string, (record: unknown) => string> = {
  lines: (record) => lines(JSON.stringify(record), JSON.stringify(record)),
  "an array": (record) => JSON.stringify([record, record]),
  "an indented array with a comment": (record) =>
    `// Exported\n${JSON.stringify([record, record], null, 2).replace(/\n]$/, ",\n]")}`,
  "an array inside an object": (record) => JSON.stringify({ classes: ["ORG"], examples: [record, record] }, null, 1),
  "indented records in a row": (record) => `${JSON.stringify(record, null, 2)}\n`.repeat(2),
};

describe.each(Object.entries(CONTAINERS))("as %s", (_, save) => {
  test.each(Object.entries(RECORDS))("%s", (_, record) => {
    const file = json(save(record));
    expect([entitiesIn(file), file.problems]).toEqual([["ORG Turku Port", "ORG Turku Port"], []]);
    const { entities, tokenRanges } = sentencesIn(file).at(-1)!;
    expect(entities[0]).not.toHaveProperty("score");
    if (!("labels" in (record as object)))
      expect(save(record).slice(tokenRanges[2]!.from, tokenRanges[2]!.to)).toBe("Port");
  });
});

test("a line that is read is written the same, with its spelling and score", () => {
  const line =
    '{"doc_id":"d","tokens":["Turku","-","Port\\u2028"],"entities":[{"start":0,"end":3,"type":"ORG","text":"Turku-Port","score":0.5}]}';
  const file = jsonl(line);
  expect(jsonlLine(file.documents[0]!, sentencesIn(file)[0]!)).toBe(line);
});

test("neighbouring lines with one id are a document", () => {
  const file = jsonl(...["a", "a", "news/pl/7"].map((id) => ({ doc_id: id, tokens })));
  expect(file.documents.map(({ sentences, origin }) => [sentences.length, origin?.language])).toEqual([
    [2, undefined],
    [1, "pl"],
  ]);
});

test("numbers are read by the names given", () => {
  const numbered = JSON.stringify({ tokens, ner_tags: [0, 1, 2] });
  expect(entitiesIn(json(numbered, { tagNames: tags }))).toEqual(["ORG Turku Port"]);
  const ids = JSON.stringify({ text, annotations: [{ start_offset: 2, end_offset: 12, label: 41 }] });
  expect(entitiesIn(json(ids, { tagNames: { 41: "ORG" } }))).toEqual(["ORG Turku Port"]);
  expect(json(numbered).problems).toMatchObject([
    { code: "unreadable", message: expect.stringContaining("--tag-names") },
  ]);
});

test("ends that can only be inclusive are read so, with a warning", () => {
  const file = jsonl({
    tokens,
    entities: [
      { start: 1, end: 1, type: "LOC" },
      { start: 1, end: 2, type: "ORG" },
    ],
  });
  expect([entitiesIn(file), codesIn(file)]).toEqual([["ORG Turku Port", "LOC Turku"], ["offset-convention"]]);
});

test("an index list with a gap is a discontinuous entity", () => {
  expect(sentencesIn(jsonl({ sentence: tokens, ner: [{ index: [0, 2], type: "ORG" }] }))[0]).toMatchObject({
    entities: [],
    discontinuous: [
      {
        fragments: [
          { start: 0, end: 1 },
          { start: 2, end: 3 },
        ],
      },
    ],
  });
});

test("Label Studio's predictions are suggestions, and annotators who differ are reported", () => {
  expect(sentencesIn(jsonl({ data: { text }, predictions: [{ result: result(2, 12) }] }))[0]!.entities).toMatchObject([
    { score: 0.7 },
  ]);
  const file = jsonl({ data: { text }, annotations: [{ result: result(2, 12, "LOC") }, { result: result(2, 12) }] });
  expect([entitiesIn(file), codesIn(file)]).toEqual([["ORG Turku Port"], ["unread-labels"]]);
});

describe("nothing is left out in silence", () => {
  const sound = { tokens, entities: [{ start: 1, end: 2, type: "LOC" }] };
  test.each([
    ['{"tokens": ["cut', "not JSON"],
    ["null", 'needs "tokens"'],
    [
      { tokens, entities: [{ start: 1, end: 4, type: "ORG" }] },
      "Entity 1 runs from 1 to 4, but there are 3 tokens and the end is exclusive.",
    ],
    [{ tokens, entities: [{ start: 1, end: 2, type: "ORG", text: "Ghent" }] }, 'give "Turku", but its text is "Ghent"'],
    [{ text, entities: [{ start: 2, end: 7, label: "ORG", text: "Ghent" }] }, 'give "Turku", but its text is "Ghent"'],
    [{ text, entities: [{ text: "Turku", type: "LOC" }] }, 'needs whole numbers "start" and "end"'],
    [{ tokens, ner_tags: [0, 3, 4] }, '"ner_tags" holds numbers'],
    [{ tokens, tags: ["O", "B-LOC"] }, "2 tags for 3 tokens"],
    [{ tokens, tags: ["O", "O", "O"], fine: tags }, 'The labels in "fine" are not read'],
  ])("%j", (record, message) => {
    const file = jsonl(sound, record, sound);
    expect(file.problems).toMatchObject([{ severity: "error", message: expect.stringContaining(message) }]);
    expect(entitiesIn(file)).toEqual(["LOC Turku", "LOC Turku"]);
  });

  test("spans are not taken for records where the text is missing", () => {
    expect(codesIn(jsonl({ spans: [{ start: 0, end: 5, text: "Turku", label: "LOC" }] }, sound))).toEqual([
      "malformed-line",
    ]);
  });

  test("an array that is cut short", () => {
    expect(codesIn(json(JSON.stringify([sound, sound], null, 1).slice(0, -20)))).toEqual(["malformed-line"]);
  });
});

describe("our own form is edited in place", () => {
  const org = '{"start":0,"end":2,"type":"ORG","text":"Turku Port"}';
  const line = (...items: string[]) =>
    `{"doc_id":"d","tokens":["Turku","P\\u00f6rt"],"entities":[${items.join(",")}],"n":1.0}\r\n`.replaceAll(
      "Turku Port",
      "Turku Pört",
    );
  const loc = '{"start":0,"end":1,"type":"LOC","text":"Turku"}';
  test.each([
    [line(), line(loc)],
    [line(org), line(org, loc)],
    [
      '{"tokens": ["Turku", "Port"], "entities": [{"type": "PER", "start": 1, "end": 2}]}',
      '{"tokens": ["Turku", "Port"], "entities": [{"type": "LOC", "start": 0, "end": 1}, {"type": "PER", "start": 1, "end": 2}]}',
    ],
  ])("adding to %s, and deleting again", (before, after) => {
    expect(changed(json(before), before, add("LOC", 0, 1))).toBe(after);
    expect(changed(json(after), after, remove("LOC", 0, 1))).toBe(before);
  });

  test("accepting a suggestion takes its score away, and a resized entity gets its new text", () => {
    const scored = line(loc.replace("}", ',"score":0.9}'));
    expect(changed(json(scored), scored, add("LOC", 0, 1))).toBe(line(loc));
    expect(changed(json(line(loc)), line(loc), replace(["LOC", 0, 1], ["ORG", 0, 2]))).toBe(line(org));
  });

  test("an entity's range is its item, and an edit elsewhere only moves a sentence", () => {
    const previous = json(line() + line(org, loc));
    const edited = line(org) + line(org, loc);
    const file = json(edited, { previous });
    expect(sentencesIn(file)[1]).toBe(sentencesIn(previous)[1]);
    expect(file.documents).toEqual(json(edited).documents);
    const ranges = file.annotationRanges({ ...first, sentenceIndex: 1 }, entity("LOC", 0, 1));
    expect(ranges.map(({ from, to }) => edited.slice(from, to))).toEqual([loc]);
  });

  test.each([RECORDS.GLiNER, { tokens, tags }, { ...(RECORDS.ours as object), relations: [{ head: 0, tail: 0 }] }])(
    "%j is not",
    (record) => {
      expect(jsonl(record).plan([add("LOC", 1, 2)])).toMatchObject({ edits: [], refused: [{}] });
    },
  );
});

describe("a text goes out and comes back unchanged", () => {
  const prose = " 🚢 Turku  Port\u00ADal,\r\nMalmo\u0308.\n\nIt left.\n\n";
  const source = brat(
    prose,
    lines("T1\tORG 3 17\tTurku  Port\u00ADal", "T2\tLOC 3 8\tTurku", "T3\tLOC 20 26\tMalmo\u0308"),
  );
  const asBrat = (file: typeof source) => [...(convert([file], { to: "brat" }).output as Map<string, string>).values()];

  test("as JSONL, with offsets into it", () => {
    const written = jsonlLinesWithText(source.documents[0]!);
    expect(JSON.parse(written[1]!)).toMatchObject({
      offset: 20,
      entities: [{ start: 0, end: 1, start_char: 20, end_char: 26 }],
    });
    expect(asBrat(jsonl(...written))).toEqual(asBrat(source));
  });

  test.each(["spacy", "label-studio"] as const)("as %s", (to) => {
    expect(asBrat(json(convert([source], { to }).output as string))).toEqual(asBrat(source));
  });

  test("GLiNER has only the tokens", () => {
    const content = (file: typeof source) => sentencesIn(file).map(({ tokens, entities }) => ({ tokens, entities }));
    expect(content(json(convert([source], { to: "gliner" }).output as string))).toEqual(content(source));
  });
});
