import { expect, test } from "vitest";
import { codesIn, entitiesIn, lines, open, sentencesIn, tokensIn } from "./support";

const webAnno = (layers: string[], ...rows: string[]) =>
  lines("#FORMAT=WebAnno TSV 3.3", ...layers.map((layer) => `#T_SP=${layer}`), "", ...rows);

test("a WebAnno sub-token cuts its word, and the tokens point into the file", () => {
  const text = webAnno(
    ["pos.POS|PosValue", "webanno.custom.Place|"],
    "1-1\t0-9\tex-Turkus\tN\t_\t",
    "1-1.1\t3-8\tTurku\t_\t*\t",
  );
  const file = open({ "a.tsv": text });
  expect([tokensIn(file), entitiesIn(file), file.problems]).toEqual([["ex-/Turku/s"], ["Place Turku"], []]);
  expect(sentencesIn(file)[0]!.tokenRanges.map(({ from, to }) => text.slice(from, to))).toEqual(["ex-", "Turku", "s"]);
});

test("a WebAnno layer that is not read, and an entity without a value, are reported", () => {
  const layers = ["ner.NamedEntity|identifier|value", "webanno.custom.Mood|kind"];
  const file = open({ "a.tsv": webAnno(layers, "1-1\t0-5\tTurku\t*\tLOC\tglad", "1-2\t6-10\tInes\t*\t*\t_") });
  expect([entitiesIn(file), codesIn(file)]).toEqual([["LOC Turku"], ["unread-labels", "missing-tag"]]);
});

test("PubTator's offsets run over title and abstract, and are checked", () => {
  const text = lines(
    "7|t|Gout",
    "7|a|In Turku.",
    "7\t8\t13\tTurku\tHome Town\t-",
    "7\t0\t4\tFlu\tDisease",
    "7\tCID\tD1\tD2",
  );
  const file = open({ "a.txt": text });
  expect([entitiesIn(file), codesIn(file), file.extras!()]).toEqual([
    ["Home Town Turku"],
    ["offset-mismatch"],
    { relations: 1 },
  ]);
  const { from, to } = sentencesIn(file)[1]!.tokenRanges[1]!;
  expect(text.slice(from, to)).toBe("Turku");
});
