import { describe, expect, test } from "vitest";
import { planExtraColumn } from "../../server/src/formats/conll/extraColumn";
import { applyEdits } from "../../server/src/formats/text";
import { add, changed, conll, entitiesIn, entity, first, lines, remove, replace } from "./support";

const conllu = (...misc: string[]) => lines(...misc.map((cell, i) => `${i + 1}\tw\t_\tX\t_\t_\t0\tdep\t_\t${cell}`));

describe("accepting follows the file's conventions, and deleting restores it", () => {
  test.each([
    ["IOB2", lines("Turku B-ORG", "Port I-ORG"), entity("LOC", 0, 1), lines("Turku B-ORG|B-LOC", "Port I-ORG")],
    ["BILOU", lines("Turku B-ORG", "Port L-ORG"), entity("LOC", 0, 1), lines("Turku B-ORG|U-LOC", "Port L-ORG")],
    [
      "IO, inner",
      lines("Ghent I-ORG|B-LOC", "Lille I-ORG", "Line I-ORG"),
      entity("LOC", 1, 2),
      lines("Ghent I-ORG|B-LOC", "Lille I-ORG|B-LOC", "Line I-ORG"),
    ],
    [
      "IOB1, before a neighbour",
      lines("Ines O", "Ivo I-PER", "Ada B-PER"),
      entity("PER", 0, 1),
      lines("Ines I-PER", "Ivo B-PER", "Ada B-PER"),
    ],
    ["an outer entity", lines("Turku B-LOC", "Port O"), entity("ORG", 0, 2), lines("Turku B-ORG|B-LOC", "Port I-ORG")],
    [
      "a crossing entity",
      lines("a B-ORG", "b I-ORG", "c O"),
      entity("LOC", 1, 3),
      lines("a B-ORG", "b I-ORG|B-LOC", "c O|I-LOC"),
    ],
    [
      "columns, outer first",
      lines("1\tTurku\tB-ORG\tO", "2\tPort\tI-ORG\tO"),
      entity("LOC", 0, 1),
      lines("1\tTurku\tB-ORG\tB-LOC", "2\tPort\tI-ORG\tO"),
    ],
    [
      "columns, inner first",
      lines("Turku\tB-ORG\tO", "Port\tI-ORG\tO", "", "Ghent\tB-LOC\tB-ORG", "Zoo\tO\tI-ORG"),
      entity("LOC", 0, 1),
      lines("Turku\tB-LOC\tB-ORG", "Port\tO\tI-ORG", "", "Ghent\tB-LOC\tB-ORG", "Zoo\tO\tI-ORG"),
    ],
    [
      "brackets",
      lines("Turku  (ORG*", "Port       *)"),
      entity("LOC", 0, 1),
      lines("Turku  (ORG(LOC)", "Port       *)"),
    ],
    [
      "MISC with O",
      conllu("name=B-PER", "SpaceAfter=No|name=O", "name=O"),
      entity("LOC", 1, 2),
      conllu("name=B-PER", "SpaceAfter=No|name=B-LOC", "name=O"),
    ],
    [
      "MISC without",
      conllu("NE=B-PER", "_", "SpaceAfter=No"),
      entity("LOC", 1, 3),
      conllu("NE=B-PER", "NE=B-LOC", "SpaceAfter=No|NE=I-LOC"),
    ],
    [
      "bare types",
      lines("Ines\tPER", "in\tO", "Turku\tO"),
      entity("LOC", 2, 3),
      lines("Ines\tPER", "in\tO", "Turku\tLOC"),
    ],
    [
      "odd white space",
      "Turku\tB-ORG \r\nPort\tI-ORG\t\nwon\tO",
      entity("LOC", 0, 1),
      "Turku\tB-ORG|B-LOC \r\nPort\tI-ORG\t\nwon\tO",
    ],
    [
      "an illegal tag elsewhere",
      lines("Ada B-PER", "a O", "b O", "Ivo I-PER", "c O", "Eva B-PER"),
      entity("LOC", 1, 2),
      lines("Ada B-PER", "a B-LOC", "b O", "Ivo I-PER", "c O", "Eva B-PER"),
    ],
  ])("%s", (_, before, { type, start, end }, after) => {
    expect(changed(conll(before), before, add(type, start, end))).toBe(after);
    expect(changed(conll(after), after, remove(type, start, end))).toBe(before);
  });
});

test("retyping and resizing touch only the tags that differ", () => {
  const text = lines("the O", "Turku B-ORG|B-LOC", "Port I-ORG");
  expect(conll(text).plan([replace(["LOC", 1, 2], ["GPE", 1, 2])]).edits).toHaveLength(1);
  expect(changed(conll(text), text, replace(["ORG", 1, 3], ["ORG", 0, 3]))).toBe(
    lines("the B-ORG", "Turku I-ORG|B-LOC", "Port I-ORG"),
  );
});

test("a stray I- after a new entity of its type stays an entity of its own", () => {
  const text = lines("Ines O", "Ivo I-PER", "", "Ada B-PER", "", "Eva B-PER");
  expect(entitiesIn(conll(changed(conll(text), text, add("PER", 0, 1))))).toEqual([
    "PER Ines",
    "PER Ivo",
    "PER Ada",
    "PER Eva",
  ]);
});

test.each([
  [
    "a third layer in two columns",
    lines("a B-ORG B-LOC", "b I-ORG I-LOC", "c I-ORG O"),
    {},
    add("PER", 0, 1),
    "2 columns of tags",
  ],
  [
    "an inner entity set to go elsewhere",
    lines("a B-ORG", "b I-ORG"),
    { nesting: "decisions" },
    add("LOC", 0, 1),
    "decisions file",
  ],
  [
    "an inner entity before the conversion",
    lines("a B-ORG", "b I-ORG"),
    { nesting: "column" },
    add("LOC", 0, 1),
    "needs another",
  ],
  ["an inner entity in MISC", conllu("NE=B-ORG", "NE=I-ORG"), {}, add("LOC", 0, 1), "one tag per token"],
  ["a neighbour under IO", lines("Ines I-PER", "Ivo O"), {}, add("PER", 1, 2), "apart from its neighbours"],
  ["a token without a tag", lines("a B-ORG", "b", "c O"), {}, add("LOC", 1, 2), "Mend it first"],
  ["a type with a space", lines("a O"), {}, add("a b", 0, 1), "cannot be a type"],
  ["a span past the end", lines("a O"), {}, add("LOC", 0, 2), "within its sentence"],
] as const)("%s is not held, and nothing changes", (_, text, options, change, reason) => {
  expect(conll(text, options).plan([change])).toMatchObject({
    edits: [],
    refused: [{ reason: expect.stringContaining(reason) }],
  });
});

test("an entity's ranges are its own tags among the pipes", () => {
  const text = lines("Turku B-ORG|B-LOC", "Port I-ORG");
  const tagsOf = (type: string, end: number) =>
    conll(text)
      .annotationRanges(first, entity(type, 0, end))
      .map(({ from, to }) => text.slice(from, to));
  expect([tagsOf("ORG", 2), tagsOf("LOC", 1)]).toEqual([["B-ORG", "I-ORG"], ["B-LOC"]]);
});

describe("the extra column", () => {
  test.each([
    [
      lines("-DOCSTART- -X- O", "", "Turku NNP B-ORG|B-LOC", "Port NNP I-ORG"),
      lines("-DOCSTART- -X- O O", "", "Turku NNP B-ORG B-LOC", "Port NNP I-ORG O"),
    ],
    [
      lines("# global.columns = ID FORM NE MISC", "1\tTurku\tB-LOC\t_"),
      lines("# global.columns = ID FORM NE NER:LAYER2 MISC", "1\tTurku\tB-LOC\tO\t_"),
    ],
    ["word\ttag\r\nTurku\tB-LOC", "word\ttag\tNER:LAYER2\r\nTurku\tB-LOC\tO"],
  ])("goes after the last tags of %j", (before, after) => {
    const { edits, warnings } = planExtraColumn(conll(before));
    expect(applyEdits(before, edits)).toBe(after);
    expect(warnings[0]).toContain("SeqScore");
    expect(entitiesIn(conll(after))).toEqual(entitiesIn(conll(before)));
    expect(conll(after).assumed).toContain("outer first");
  });

  test("is refused where it would damage the file", () => {
    expect(() => planExtraColumn(conll(conllu("NE=B-ORG")))).toThrow("cannot take another column");
    expect(() => planExtraColumn(conll(lines("a B-ORG", "b", "c O")))).toThrow("Mend them");
  });
});
