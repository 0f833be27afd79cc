import { describe, expect, test } from "vitest";
import { flatten } from "../../server/src/corpus/document";
import type { ColumnFile } from "../../server/src/formats/conll/read";
import { readStrictly } from "../../server/src/formats/conll/strict";
import { codesIn, conll, entitiesIn, fixed, lines, sentencesIn, tokensIn } from "./support";

describe("schemes", () => {
  test.each([
    ["IO", ["I-ORG", "I-ORG", "I-ORG", "O", "I-LOC"]],
    ["IOB2", ["B-ORG", "I-ORG", "I-ORG", "O", "B-LOC"]],
    ["BIOES", ["B-ORG", "I-ORG", "E-ORG", "O", "S-LOC"]],
    ["BILOU", ["B-ORG", "I-ORG", "L-ORG", "O", "U-LOC"]],
    ["BMES", ["B-ORG", "M-ORG", "E-ORG", "O", "S-LOC"]],
    ["IO without prefixes", ["ORG", "ORG", "ORG", "O", "LOC"]],
  ])("%s is read and named", (scheme, tags) => {
    const file = conll(lines(...["Tartu", "Rowing", "Club", "visits", "Turku"].map((word, i) => `${word} ${tags[i]}`)));
    expect(entitiesIn(file)).toEqual(["ORG Tartu Rowing Club", "LOC Turku"]);
    expect(file.assumed).toBe(`${scheme}, space-separated, tokens in column 1, tags in column 2`);
    expect(file.problems).toEqual([]);
  });

  test("under IOB1, B- only parts neighbours", () => {
    const file = conll("Ghent I-LOC\nLille B-LOC\n\nTurku I-LOC\n");
    expect(entitiesIn(file)).toEqual(["LOC Ghent", "LOC Lille", "LOC Turku"]);
    expect(file.assumed).toMatch(/^IOB1/);
  });

  test("a strict reading discards every entity that breaks the scheme, neighbours too", () => {
    const file = conll(lines("a B-LOC", "b I-PER", "c I-ORG", "d I-ORG", "e B-PER", "f O", "g B-LOC")) as ColumnFile;
    expect(entitiesIn({ documents: readStrictly(file, "IOB2") })).toEqual(["LOC a", "PER e", "LOC g"]);
  });

  test("a type keeps its hyphens, a bare type all its letters, and a bare B gets a type", () => {
    expect(entitiesIn(conll("Emma B-piece-of-writing\n"))).toEqual(["piece-of-writing Emma"]);
    expect(entitiesIn(conll("Ines\tPER\n"))).toEqual(["PER Ines"]);
    expect(entitiesIn(conll(lines("acute\tB", "gout\tI", "hurts\tO")))).toEqual(["ENTITY acute gout"]);
  });
});

describe("layouts", () => {
  const nested = ["ORG Turku Port", "LOC Turku"];
  test.each([
    ["pipes", lines("Turku\tB-ORG|B-LOC", "Port\tI-ORG"), "joined by pipes, outer first"],
    ["inner first", lines("Turku\tB-LOC\tB-ORG\tO", "Port\tO\tI-ORG\tO"), "columns 2, 3, 4, inner first"],
    [
      "GermEval",
      lines("#\thttp://example.org\t[2010-01-01]\t", "1\tTurku\tB-ORG\tB-LOC", "2\tPort\tI-ORG\tO"),
      "tokens in column 2, tags in columns 3, 4, outer first",
    ],
    ["a header row", lines("tag\tword", "B-ORG|B-LOC\tTurku", "I-ORG\tPort"), "tokens in column 2, tags in column 1"],
    ["the tag first", lines("B-ORG|B-LOC\tTurku", "I-ORG\tPort"), "tokens in column 2, tags in column 1"],
    ["a table's row numbers", lines("\tword\ttag", "0\tTurku\tB-ORG|B-LOC", "1\tPort\tI-ORG"), "tokens in column 2"],
    ["a language prefix", lines("fi:Turku\tB-ORG|B-LOC", "fi:Port\tI-ORG"), 'after "fi:"'],
    [
      "CoNLL-2012",
      lines(
        "#begin document (a); part 000",
        "a 0 0 Turku NNP (TOP(NP* - - - - (ORG(LOC) (ARG0* -",
        "a 0 1  Port NNP      *)) - - - -        *)     *) -",
        "#end document",
      ),
      "brackets in column 11",
    ],
    [
      "GUM",
      lines(
        "1\tTurku\t_\tPROPN\t_\t_\t2\tnmod\t_\tEntity=(ORG-1(LOC-2)",
        "2\tPort\t_\tNOUN\t_\t_\t0\troot\t_\tEntity=ORG-1)",
      ),
      "Entity= of column 10",
    ],
    [
      "CorefUD",
      lines(
        "1\tTurku\t_\tPROPN\t_\t_\t2\tnmod\t_\tEntity=(e1-ORG-2(e2-LOC-1)",
        "2\tPort\t_\tNOUN\t_\t_\t0\troot\t_\tEntity=e1)",
      ),
      "entity brackets",
    ],
    [
      "WebAnno",
      lines(
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=ner.type.NamedEntity|identifier|value",
        "",
        "#Text=Turku Port",
        "1-1\t0-5\tTurku\t*[1]|*[2]\tORG[1]|LOC[2]\t",
        "1-2\t6-10\tPort\t*[1]\tORG[1]\t",
      ),
      "WebAnno labels in column 5",
    ],
  ])("%s", (_, text, assumed) => {
    const file = conll(text);
    expect(entitiesIn(file)).toEqual(nested);
    expect(tokensIn(file)).toEqual(["Turku/Port"]);
    expect(file.assumed).toContain(assumed);
    expect(file.problems).toEqual([]);
  });

  test.each([
    ["respelled", ["1.0", "2.0", "3.0", "4.0", "5.0"]],
    ["typed over", ["n/a", "2", "3", "4", "5"]],
    ["lost to a formula", ["#N/A", "2", "3", "4", "5"]],
  ])("an index that was %s is still no token", (_, indexes) => {
    const rows = ["Ines\tB-PER", "rows\tO", "to\tO", "Turku\tB-LOC", ".\tO"];
    expect(tokensIn(conll(lines(...rows.map((row, i) => `${indexes[i]}\t${row}`))))).toEqual(["Ines/rows/to/Turku/."]);
  });

  test.each([
    ["on every row", ["7", "7", "8", "8"]],
    ["on its first row", ["Sentence: 1", "", "Sentence: 2", ""]],
  ])("a table may name each sentence %s", (_, names) => {
    const rows = ["Ines\tB-PER", "rows\tO", "Turku\tB-LOC", "waits\tO"];
    const file = conll(lines("Sentence #\tWord\tTag", ...rows.map((row, i) => `${names[i]}\t${row}`)));
    expect([tokensIn(file), file.problems]).toEqual([["Ines/rows", "Turku/waits"], []]);
  });

  test("a control character in a token is pointed out", () => {
    expect(fixed(conll("Ines\0\tB-PER\n"), "Ines\0\tB-PER\n", "Remove the invisible character")).toBe("Ines\tB-PER\n");
  });

  test("a chunk or part-of-speech column is never taken for entities", () => {
    expect(entitiesIn(conll(lines("Ines NNP B-NP B-PER", "rows VBZ B-VP O")))).toEqual(["PER Ines"]);
    const chunksOnly = conll(lines("Ines NNP B-NP", "rows VBZ B-VP", ". . O"));
    expect(entitiesIn(chunksOnly)).toEqual([]);
    expect(chunksOnly.problems[0]!.message).toContain("column 3 holds chunks");
    expect(entitiesIn(conll(lines("Ines PROPN", "rows VERB")))).toEqual([]);
  });

  test("predictions beside the gold column are no second layer", () => {
    const file = conll(lines("Ines B-PER B-LOC", "rows O O", "").repeat(25));
    expect(new Set(entitiesIn(file))).toEqual(new Set(["PER Ines"]));
    expect(file.assumed).toContain("column 3 labels the same spans as column 2");
  });

  test("HIPE has one nested column among its others, and marks sentence ends in MISC", () => {
    const file = conll(
      lines(
        "TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNE-FINE-LIT\tNE-NESTED\tMISC",
        "# hipe2022:document_id = herald-1",
        "St.\tB-org\tB-loc\tB-org.adm\tB-loc\tEndOfSentence",
        "Gallen\tI-org\tI-loc\tI-org.adm\tI-loc\t_",
        "Mill\tI-org\tI-loc\tI-org.adm\tO\tNoSpaceAfter|EndOfSentence",
        "Shut\tO\t_\tO\tO\t_",
      ),
    );
    expect(file.documents.map(({ id }) => id)).toEqual(["herald-1"]);
    expect(tokensIn(file)).toEqual(["St./Gallen/Mill", "Shut"]);
    expect(entitiesIn(file)).toEqual(["org St. Gallen Mill", "loc St. Gallen"]);
  });

  test("CoNLL-U keeps tags in MISC, and its contractions and empty nodes are no tokens", () => {
    const row = (id: string, form: string, misc: string) =>
      [id, form, "_", "X", "_", "_", "0", "dep", "_", misc].join("\t");
    const file = conll(
      lines(
        "# newdoc id = d1",
        row("1-2", "im", "_"),
        row("1", "in", "_"),
        row("2", "dem", "_"),
        row("2.1", "war", "_"),
        row("3", "Harz", "SpaceAfter=No|NER=B-LOC"),
      ),
    );
    expect(tokensIn(file)).toEqual(["in/dem/Harz"]);
    expect(entitiesIn(file)).toEqual(["LOC Harz"]);
  });

  test("a tag moves left among pipes when a crossing entity ends", () => {
    expect(entitiesIn(conll(lines("a B-ORG", "b I-ORG|B-LOC", "c I-LOC")))).toEqual(["ORG a b", "LOC b c"]);
  });

  test("nestling.json overrides what is detected", () => {
    const text = lines("Turku B-LOC B-city", "Port I-LOC O");
    expect(entitiesIn(conll(text, { columns: () => ({ tags: [3] }) }))).toEqual(["city Turku"]);
    expect(codesIn(conll("Turku I-LOC\n", { columns: () => ({ scheme: "IOB2" }) }))).toEqual(["illegal-transition"]);
  });
});

describe("inputs that broke other tools", () => {
  test.each([
    ["tokens that begin with #", "# n = 7\n#Turku\tB-LOC\n#\tO\n#newdoc\tO\n", ["#Turku/#/#newdoc"], ["LOC #Turku"]],
    ["the same with spaces", "# from the port\nin O\n# O\n#Turku B-LOC\n", ["in/#/#Turku"], ["LOC #Turku"]],
    ["no blank line after -DOCSTART-", "-DOCSTART- O\nTurku B-LOC\n", ["Turku"], ["LOC Turku"]],
    ["a space in a token", "Le Havre\tB-LOC\n", ["Le Havre"], ["LOC Le Havre"]],
    ["a space in a token between spaces", "to O\nLe Havre B-LOC\nnow O\n", ["to/Le Havre/now"], ["LOC Le Havre"]],
    ["U+2028 in a token", "up\u2028on\tO\n", ["up\u2028on"], []],
    ["CRLF and a trailing tab", "Turku\tB-LOC\r\nwon\tO\t\r\n", ["Turku/won"], ["LOC Turku"]],
    ["no closing line end", "so O\n\nTurku B-LOC", ["so", "Turku"], ["LOC Turku"]],
    ["quotation marks", '"\tO\nTurku\tB-LOC\n"\tO\n', ['"/Turku/"'], ["LOC Turku"]],
    ["a zero-width token", "\u200B\tO\nTurku\tB-LOC\n", ["\u200B/Turku"], ["LOC Turku"]],
    [
      "stray tabs and spaces",
      "\tin\tO\nTurku\t\tB-LOC \nnow O\nand\tO\n \t\nso\tO\n",
      ["in/Turku/now/and", "so"],
      ["LOC Turku"],
    ],
    ["an invisible character after a tag", "Turku\tB-LOC\u00A0\nwon\tO\u200B\n", ["Turku/won"], ["LOC Turku"]],
    ["files joined with their BOMs", "a O\n\n\uFEFF-DOCSTART- O\n\n\uFEFFTurku B-LOC\n", ["a", "Turku"], ["LOC Turku"]],
  ])("%s", (_, text, tokens, entities) => {
    const file = conll(text);
    expect(tokensIn(file)).toEqual(tokens);
    expect(entitiesIn(file)).toEqual(entities);
    expect(file.problems).toEqual([]);
  });

  test("-DOCSTART- starts a document", () => {
    const file = conll("-DOCSTART- O\nGhent B-LOC\n-DOCSTART- O\n\nLille B-LOC\n");
    expect(file.documents.map(({ id }) => id)).toEqual(["a.conll#1", "a.conll#2"]);
  });

  test("a long sentence is kept whole", () => {
    expect(sentencesIn(conll(`${"la O\n".repeat(700)}Turku B-LOC`))[0]!.entities).toEqual([
      { start: 700, end: 701, type: "LOC" },
    ]);
  });
});

describe("one bad line costs one diagnostic", () => {
  const around = (line: string) =>
    lines("Ines\tB-PER", "left\tO", "Tartu\tB-ORG", line, "Club\tI-ORG", "", "Turku\tB-LOC");
  test.each([
    ["Rowing\ti_ORG", "malformed-tag", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Rowing\tIORG", "malformed-tag", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Rowing\ti-org", "malformed-tag", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Rowing\tOGR-I", "malformed-tag", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Rowing\tORG", "malformed-tag", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Rowing", "missing-tag", "Add O", "Rowing\tO"],
    ["Rowing\tI-LOC", "illegal-transition", "Change to I-ORG", "Rowing\tI-ORG"],
    ["Row\u200Bing\tI-ORG", "invisible-character", "Remove the invisible character", "Rowing\tI-ORG"],
  ])("%j", (line, code, title, mended) => {
    const file = conll(around(line));
    expect(codesIn(file)).toEqual([code]);
    expect(sentencesIn(file).map(({ tokens }) => tokens.length)).toEqual([5, 1]);
    expect(fixed(file, around(line), title)).toBe(around(mended));
  });

  test("a title is no token", () => {
    const text = lines("Exported by the port", "Turku\tB-LOC", "won\tO");
    expect(tokensIn(conll(text))).toEqual(["Turku/won"]);
    expect(fixed(conll(text), text, "Delete the line")).toBe(lines("Turku\tB-LOC", "won\tO"));
  });

  test("an entity that BIOES never ends, and a bracket that never closes", () => {
    const text = lines("Ines S-PER", "Turku B-ORG", "Port I-ORG", "Ghent S-LOC");
    expect(fixed(conll(text), text, "Change to E-ORG")).toBe(text.replace("I-ORG", "E-ORG"));
    expect(codesIn(conll(lines("Turku (ORG*", "Port *", "Ghent (LOC)")))).toEqual(["unbalanced-bracket"]);
  });
});

describe("reading again after an edit", () => {
  const before = lines("Ghent B-LOC", "", "Ines B-PER", "rows O", "", "Turku B-LOC", "won I-PER");
  const after = before.replace("Ines B-PER", "Inessa B-ORG");

  test("reuses the sentences that did not change, at their new place", () => {
    const previous = conll(before);
    const file = conll(after, { previous });
    const reused = sentencesIn(file).map(({ entities }, i) => entities === sentencesIn(previous)[i]!.entities);
    expect(reused).toEqual([true, false, true]);
    expect(file.documents).toEqual(conll(after).documents);
    expect(file.problems).toEqual(conll(after).problems);
  });

  test("a copy of a sentence has its ranges", () => {
    const { from, to } = flatten(sentencesIn(conll(after))[2]!).tokenRanges[0]!;
    expect(after.slice(from, to)).toBe("Turku");
  });
});
