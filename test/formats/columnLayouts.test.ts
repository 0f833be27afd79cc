import { describe, expect, test } from "vitest";
import { convert } from "../../server/src/formats/convert/convert";
import { add, changed, codesIn, conll, entitiesIn, lines, open, remove, sentencesIn, tokensIn } from "./support";

/** "Turku Port hires Ines / Ghent waits". What stands between ‹ and › is added by accepting LOC inside "Turku Port". */
const LAYOUTS: Record<string, string> = {
  "lower case": "Turku b-ORG‹|b-LOC›\nPort i-ORG\nhires o\nInes b-PER\n\nGhent b-LOC\nwaits o\n",
  underscores: "Turku B_ORG‹|B_LOC›\nPort I_ORG\nhires O\nInes B_PER\n\nGhent B_LOC\nwaits O\n",
  suffixes: "Turku\tORG_B‹|LOC_S›\nPort\tORG_E\nhires\t0\nInes\tPER_S\n\nGhent\tLOC_S\nwaits\t0\n",
  "commas with a header": "word,tag\nTurku,B-ORG‹|B-LOC›\nPort,I-ORG\nhires,O\nInes,B-PER\n,\nGhent,B-LOC\nwaits,O\n",
  "a sentence column, under titles":
    "sep=;\nPorts;;\n;;\nSentence;Token;Label\n1;Turku;B-ORG‹|B-LOC›\n1;Port;I-ORG\n\n1;hires;O\n1;Ines;B-PER\n2;Ghent;B-LOC\n2;waits;O\n;;\n",
  "a sentence column without a header":
    "s1, Turku, B-ORG‹|B-LOC›\ns1, Port, I-ORG\ns1, hires, O\ns1, Ines, B-PER\ns2, Ghent, B-LOC\ns2, waits, O\n",
  "every cell in quotes":
    '"Turku"\t"B-ORG‹|B-LOC›"\n"Port"\t"I-ORG"\n"hires"\t"O"\n"Ines"\t"B-PER"\n\n"Ghent"\t"B-LOC"\n"waits"\t"O"\n',
  "empty cells for O":
    "token,tag,inner\nTurku,B-ORG,‹B-LOC›\nPort,I-ORG,\nhires,,\nInes,B-PER,\n,,\nGhent,B-LOC,\nwaits,,\n",
  "offsets before the token":
    "0 5 Turku B-ORG‹|B-LOC›\n6 10 Port I-ORG\n11 16 hires O\n17 21 Ines B-PER\n\n0 5 Ghent B-LOC\n6 11 waits O\n",
  "markup lines":
    '<doc id="a">\n<s>\nTurku\tB-ORG‹|B-LOC›\n<g/>\nPort\tI-ORG\nhires\tO\nInes\tB-PER\n</s>\n<s>\nGhent\tB-LOC\nwaits\tO\n</s>\n</doc>\n',
  "items with slashes": "Turku/B-ORG‹|B-LOC› Port/I-ORG hires/O Ines/B-PER\nGhent/B-LOC waits/O\n",
  "items with pipes": "Turku|N|B-ORG‹|B-LOC› Port|N|I-ORG hires|V|O Ines|N|B-PER\nGhent|N|B-LOC waits|V|O\n",
  "words, then tags": "Turku Port hires Ines\tB-ORG‹|B-LOC› I-ORG O B-PER\nGhent waits\tB-LOC O\n",
  "Python lists": `id,tokens,ner_tags\n0,"['Turku', 'Port', 'hires', 'Ines']","['B-ORG‹|B-LOC›', 'I-ORG', 'O', 'B-PER']"\n1,"['Ghent', 'waits']","['B-LOC', 'O']"\n`,
  "a code fence": "```\nTurku B-ORG‹|B-LOC›\nPort I-ORG\nhires O\nInes B-PER\n\nGhent B-LOC\nwaits O\n```\n",
};

const without = (text: string) => text.replace(/‹.*?›/g, "");
const withIt = (text: string) => text.replace(/[‹›]/g, "");

test.each(Object.entries(LAYOUTS))("%s: recognised, read, and edited in its own spelling", (_, text) => {
  const [before, after] = [without(text), withIt(text)];
  const file = open({ data: before });
  expect(tokensIn(file)).toEqual(["Turku/Port/hires/Ines", "Ghent/waits"]);
  expect(entitiesIn(file)).toEqual(["ORG Turku Port", "PER Ines", "LOC Ghent"]);
  expect(file.problems).toEqual([]);
  expect(sentencesIn(file)[1]!.tokenRanges.map(({ from, to }) => before.slice(from, to))).toEqual(["Ghent", "waits"]);
  expect(changed(file, before, add("LOC", 0, 1))).toBe(after);
  expect(changed(open({ data: after }), after, remove("LOC", 0, 1))).toBe(before);

  const converted = conll(convert([open({ data: after })], { to: "conll" }).output as string);
  expect([tokensIn(converted), converted.problems]).toEqual([tokensIn(file), []]);
  expect(entitiesIn(converted)).toEqual(["ORG Turku Port", "LOC Turku", "PER Ines", "LOC Ghent"]);
});

describe("several tags on a token", () => {
  test.each([" ", "\t", "+", ";", ",", "^", "/", "#", "||"])("joined by %j", (sign) => {
    const separator = sign === " " ? " " : "\t";
    const text = (first: string) =>
      lines(first, "Port→I-ORG", "and→O", "Ghent→B-ORG•B-LOC", "Zoo→I-ORG")
        .replaceAll("→", separator)
        .replaceAll("•", sign);
    const file = conll(text("Turku→B-ORG"));
    expect([entitiesIn(file), file.problems]).toEqual([["ORG Turku Port", "ORG Ghent Zoo", "LOC Ghent"], []]);
    expect(changed(file, text("Turku→B-ORG"), add("LOC", 0, 1))).toBe(text("Turku→B-ORG•B-LOC"));
  });

  test("in any order, also across columns", () => {
    const expected = ["ORG a b c", "LOC b"];
    expect(entitiesIn(conll(lines("a B-ORG", "b B-LOC I-ORG", "c I-ORG", "d O")))).toEqual(expected);
    expect(entitiesIn(conll(lines("a B-ORG O", "b B-LOC I-ORG", "c I-ORG O", "d O O")))).toEqual(expected);
  });

  test("under any key of MISC, where a sign other than the pipe joins them", () => {
    const row = (misc: string, i: number) => `${i + 1}\tw${i}\t_\tX\t_\tCase=Nom\t0\tdep\t_\t${misc}`;
    const file = conll(lines(...["Chunk=B-NP|Eigen=B_ORG,B_LOC", "Chunk=I-NP|Eigen=I_ORG", "Chunk=B-VP"].map(row)));
    expect([entitiesIn(file), file.problems]).toEqual([["ORG w0 w1", "LOC w0"], []]);
  });

  test("a sign that no tag follows is part of the type", () => {
    expect(entitiesIn(conll(lines("p53\tB-G#protein", "Turku\tB-loc/city", "Ines\tB-Type I")))).toEqual([
      "G#protein p53",
      "loc/city Turku",
      "Type I Ines",
    ]);
  });
});

describe("cells", () => {
  test("CSV quotes are taken away, and a token that has quotes of its own keeps them", () => {
    expect(tokensIn(conll('Turku,B-LOC\n",",O\n"""",O\n,,O\n"a\nb",O\n'))).toEqual(['Turku/,/"/,/a\nb']);
    expect(tokensIn(conll(lines("Turku\tB-LOC", '"won"\tO')))).toEqual(['Turku/"won"']);
  });

  test.each([" ", "\t"])("a type of several words, after %j", (separator) => {
    const text = (tag: string) => lines(`Ines→${tag}`, "in→O", "Turku→B-Home Town").replaceAll("→", separator);
    expect(changed(conll(text("O")), text("O"), add("Home Town", 0, 1))).toBe(text("B-Home Town"));
    expect(entitiesIn(conll(text("B-Home Town")))).toEqual(["Home Town Ines", "Home Town Turku"]);
  });

  test("a line whose tags and words differ in number is left out", () => {
    const file = conll(
      lines(
        "Turku won\tB-LOC O",
        "Ghent lost badly\tB-LOC O",
        "Ines rows\tB-PER O",
        "so far\tO O",
        "a b\tO O",
        "c d\tO O",
      ),
    );
    expect([entitiesIn(file), codesIn(file)]).toEqual([["LOC Turku", "PER Ines"], ["malformed-line"]]);
  });

  test("a column of document ids", () => {
    const file = conll(lines("doc_id,sent_id,word,tag", "a,1,Turku,B-LOC", "a,2,won,O", "b,2,Ghent,B-LOC"));
    expect(file.documents.map(({ id, sentences }) => [id, sentences.length])).toEqual([
      ["a", 2],
      ["b", 1],
    ]);
  });
});

describe("tags that are no layer", () => {
  test.each([
    ["found by their repeats", lines("Ines B-PER B-PER", "in O O", "Turku B-LOC B-ORG")],
    ["named by the header", lines("word pred gold", "Ines B-PER B-PER", "in O O", "Turku B-ORG B-LOC")],
  ])("predictions, %s, are read only as that side", (_, text) => {
    expect([entitiesIn(conll(text)), codesIn(conll(text))]).toEqual([["PER Ines", "LOC Turku"], ["unread-labels"]]);
    expect(codesIn(conll(text, { side: "gold" }))).toEqual([]);
    expect(entitiesIn(conll(text, { side: "predicted" }))).toEqual(["PER Ines", "ORG Turku"]);
  });

  test("a column of tags that stands apart is reported", () => {
    const { problems } = conll(lines("Turku B-LOC NNP B-TIMEX", "won O VBD O"));
    expect(problems).toMatchObject([{ code: "unread-labels", message: expect.stringContaining("column 4") }]);
  });
});

describe("converting to columns keeps the other columns", () => {
  const misc = (...cells: string[]) =>
    lines("# sent_id = 1", "1-2\tim\t_\t_", ...cells.map((cell, i) => `${i + 1}\tw\tX\t${cell}`), "");
  test.each([
    [
      { scheme: "BIOES", layers: "columns" },
      lines("-DOCSTART- -X- -X- O", "", "Turku NNP I-NP I-ORG|B-LOC", "Port NNP I-NP I-ORG", ""),
      lines("-DOCSTART- -X- -X- O O", "", "Turku NNP I-NP B-ORG S-LOC", "Port NNP I-NP E-ORG O", ""),
    ],
    [
      { flat: true },
      lines("# global.columns = ID FORM NE INNER POS", "1\tTurku\tB-ORG\tB-LOC\tN", "2\tPort\tI-ORG\tO\tN"),
      lines("# global.columns = ID FORM NE POS", "1\tTurku\tB-ORG\tN", "2\tPort\tI-ORG\tN", ""),
    ],
    [{ scheme: "BILOU" }, misc("_", "SpaceAfter=No|NE=B-LOC"), misc("_", "SpaceAfter=No|NE=U-LOC")],
  ] as const)("%j", (options, before, after) => {
    const { output, losses } = convert([conll(before)], { to: "conll", ...options });
    expect(output).toBe(after);
    expect([...losses.counts.keys()].filter((what) => !what.includes("--flat"))).toEqual([]);
  });

  test("several files stay several documents", () => {
    const { output } = convert([conll("Turku N B-LOC\n"), conll("Ghent N B-LOC\n")], { to: "conll" });
    expect(conll(output as string).documents).toHaveLength(2);
  });
});

test("a script without spaces is written out without them", () => {
  const file = conll(lines("1 B-DATE", "9 I-DATE", "年 I-DATE", "北 B-LOC", "京 I-LOC"));
  expect(entitiesIn(file)).toEqual(["DATE 19年", "LOC 北京"]);
  expect([...(convert([file], { to: "brat" }).output as Map<string, string>).values()][0]).toBe("19年北京\n");
});

test("the tags may stand before the token, and a type that respells another is reported", () => {
  const file = conll(lines("B-ORG\tB-LOC\tTurku", "I-ORG\tO\tPort", "B-loc\tO\tGhent"));
  expect([tokensIn(file), codesIn(file)]).toEqual([["Turku/Port/Ghent"], ["unknown-type"]]);
});

test.each(["\t", " ", ","])("a line is read the same whether or not an earlier one ended like it, with %j", (sign) => {
  const head = lines(...Array.from({ length: 20 }, (_, at) => `w${at}${sign}B-LOC`), "");
  const words = ["#", "# a = b", "-DOCSTART-", "<s>", '"a"', '"', "a b", "1,5", "e\u0301", "a\u200Bb", "\uFEFFa", " a"];
  for (const word of words) {
    const [fresh, seen] = ["B-PER", "O"].map((tag) => conll(head + lines(`x${sign}${tag}`, `${word}${sign}O`)));
    expect([word, tokensIn(seen!), codesIn(seen!)]).toEqual([word, tokensIn(fresh!), codesIn(fresh!)]);
  }
});
