import { expect, test } from "vitest";
import { jsonlLine } from "../../server/src/formats/jsonl/write";
import { codesIn, entitiesIn, lines, open, sentencesIn } from "./support";

const jsonl = (...records: unknown[]) =>
  open({
    "a.jsonl": lines(...records.map((record) => (typeof record === "string" ? record : JSON.stringify(record)))),
  });
const tokens = ["🚢", "Turku", "Port"];
const text = tokens.join(" ");

test.each([
  ["ours", { tokens, entities: [{ start: 1, end: 3, type: "ORG" }] }],
  ["entity mentions", { tokens, entity_mentions: [{ start: 1, end: 3, entity_type: "ORG" }] }],
  ["Hugging Face tags", { tokens, ner_tags: ["O", "B-ORG", "I-ORG"] }],
  ["doccano", { id: 4, data: text, label: [[2, 12, "ORG"]] }],
  ["doccano with relations", { text, entities: [{ start_offset: 2, end_offset: 12, label: "ORG" }] }],
  ["Prodigy", { text, tokens: [{ text: "🚢" }], spans: [{ start: 2, end: 12, label: "ORG" }] }],
])("reads %s", (_, record) => {
  expect(entitiesIn(jsonl(record))).toEqual(["ORG Turku Port"]);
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

test("a bad line or entity costs one diagnostic", () => {
  const entities = [
    { start: 1, end: 2, type: "LOC" },
    { start: 1, end: 4, type: "ORG" },
  ];
  const file = jsonl('{"tokens": ["cut', { tokens, entities }, "null", { tokens, ner_tags: [0, 3, 4] });
  expect(codesIn(file)).toEqual(["malformed-line", "bad-entity", "malformed-line", "bad-entity"]);
  expect(file.problems[1]!.message).toBe("Entity 2 runs from 1 to 4, but there are 3 tokens and the end is exclusive.");
  expect(entitiesIn(file)).toEqual(["LOC Turku"]);
});
