import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decode } from "../../server/src/formats/encoding";
import { diskFilesIn } from "../../server/src/formats/files";
import { limits } from "../../server/src/formats/limits";
import { openAnnotated } from "../../server/src/formats/open";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { insertion, LineIndex } from "../../server/src/formats/text";
import { writeEdits } from "../../server/src/formats/writeEdits";
import { folderWith } from "../support/folder";
import { add, brat, codesIn, conll, entitiesIn, inMemory, lines, open, pathOf, type Contents } from "./support";

const clean = lines("Malmö\tB-ORG", "Café\tI-ORG", "", "Nîmes\tB-LOC");
const utf16 = (text: string) => Buffer.from(text, "utf16le");

describe("however a file was saved, it reads as the clean one and an edit keeps its other bytes", () => {
  test.each<[string, (text: string) => Buffer, string?]>([
    ["a BOM", (text) => Buffer.from(`\uFEFF${text}`)],
    ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
    ["CR", (text) => Buffer.from(text.replaceAll("\n", "\r"))],
    ["mixed line ends", (text) => Buffer.from(text.replace("\n", "\r\n"))],
    ["trailing white space", (text) => Buffer.from(text.replaceAll("\n", " \t\n"))],
    ["NFD", (text) => Buffer.from(text.normalize("NFD"))],
    ["UTF-16 LE", (text) => utf16(`\uFEFF${text}`)],
    ["UTF-16 BE", (text) => utf16(`\uFEFF${text}`).swap16()],
    ["UTF-16 without a BOM", utf16, "utf-16le"],
    ["Latin-1", (text) => Buffer.from(text, "latin1"), "latin1"],
  ])("%s", (_, save, encoding) => {
    const path = join(folderWith({ dev: save(clean) }), "dev");
    const files = diskFilesIn(() => encoding);
    const file = openAnnotated(path, files)!;
    expect(entitiesIn(file)).toEqual(["ORG Malmö Café", "LOC Nîmes"]);
    expect(codesIn(file)).toEqual([]);
    writeEdits(path, file.plan([add("LOC", 0, 1)]).edits, files.read(path)!.text, files);
    expect(readFileSync(path)).toEqual(save(clean.replace("B-ORG", "B-ORG|B-LOC")));
  });

  test("a byte-order mark overrules the stated encoding, and U+FFFD may be a character of the text", () => {
    expect(decode(Buffer.from("\uFEFFö\uFFFD"), "windows-1251")).toEqual({
      text: "ö\uFFFD",
      encoding: "utf8",
      bom: true,
    });
  });

  test.each([
    [Buffer.from(clean, "latin1"), /dev:1:5 cannot be read.*not UTF-8.*--encoding/],
    [utf16(clean), /dev.*UTF-16.*--encoding utf-16le/],
  ])("bytes that do not fit are refused with their place and the setting (%#)", (bytes, message) => {
    expect(() => readCorpus([join(folderWith({ dev: bytes }), "dev")])).toThrow(message);
  });
});

describe("writing", () => {
  test.each([
    ["has changed on disk", Buffer.from("new"), "old", "x"],
    ["bytes that are not UTF-8", Buffer.concat([Buffer.from("ö ö "), Buffer.from([0xff])]), "ö ö \uFFFD", "x"],
    ["cannot hold the new text", Buffer.from([0x93, 0xf6]), "“ö", "Ł"],
  ])("is refused, and the file untouched: %s", (message, bytes, plannedOn, newText) => {
    const path = join(folderWith({ a: bytes }), "a");
    const files = diskFilesIn(() => (newText === "Ł" ? "windows-1252" : undefined));
    expect(() => writeEdits(path, [insertion(0, newText)], plannedOn, files)).toThrow(message);
    expect(readFileSync(path)).toEqual(bytes);
  });

  test.skipIf(process.platform === "win32")("goes through a link and keeps the mode", () => {
    const folder = folderWith({ a: "b" });
    chmodSync(join(folder, "a"), 0o640);
    symlinkSync("a", join(folder, "link"));
    writeEdits(join(folder, "link"), [insertion(0, "a")], "b");
    expect(readFileSync(join(folder, "a"), "utf8")).toBe("ab");
    expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, "a")).mode & 0o777).toBe(0o640);
  });
});

describe("recognising", () => {
  test.each(["train.txt", "eng.testa", "dev", "data.tsv"])("%s by its content", (name) => {
    expect(open({ [name]: clean }).format).toBe("conll");
  });

  test.each([
    ["notes.txt", "Turku is a port.\nPlan B-2 failed, O dear\n"],
    ["notes.txt", "Groceries\nmilk\neggs\nbread\n"],
    ["table.tsv", lines("name\tgroup", "Ines\tO", "Ivo\tB", "Ada\tA", "Eva\tAB", "Uma\tO")],
    ["donors.tsv", lines("Ines\tO", "Ivo\tO", "Ada\tAB")],
    ["flights.tsv", lines("Ines\tB-737", "Ivo\tE-190", "Ada\tA-320")],
    ["slurm-1.out", "started\nepoch\t1\tloss\t0.3\n"],
    ["events.jsonl", '{"kind":"epoch","text":"done"}\n'],
    ["raw/notes.txt", "Shopping\nfor the week\nmilk\neggs\nbread\n"],
    ["empty.txt", ""],
    ["labels.txt", lines("O 0", "B-PER 1", "I-PER 2")],
    ["shortcuts", lines("P PER", "O ORG", "L LOC")],
    ["package.json", '{\n  "name": "a",\n  "files": ["dist"]\n}\n'],
  ])("%s is left alone", (name, text) => {
    expect(open({ [name]: text })).toBeUndefined();
  });
});

describe("a corpus", () => {
  const read = (contents: Contents, names: string[], options = {}) =>
    readCorpus(names.map(pathOf), { files: inMemory(contents), ...options });
  const pairs = {
    "train/a.txt": "Turku",
    "train/a.ann": "",
    "dev/a.txt": "Ghent",
    "dev/a.ann": "",
    "dev/b.txt": "",
    "dev/b.ann": "",
  };

  test("reads a pair once, passes over other files, and gives documents ids of their own", () => {
    const { documents } = read({ ...pairs, "README.md": "Notes", ".git/x.conll": clean, "x.conll~": clean }, [
      ".",
      "dev/a.txt",
    ]);
    expect(documents.map(({ id }) => id)).toEqual(["train/a", "dev/a", "b"]);
  });

  test("a stated format picks among a folder's files", () => {
    expect(read({ ...pairs, "x.conll": clean, README: "Notes" }, ["."], { format: "conll" }).files).toHaveLength(1);
  });

  test("bare text is read only when asked for", () => {
    expect(() => read({ "a.txt": "To Turku." }, ["a.txt"])).toThrow(/no format that Nestling knows.*CoNLL.*--format/);
    expect(read({ "a.txt": "To Turku." }, ["a.txt"], { plainText: true }).documents[0]!.sentences[0]!.tokens).toEqual([
      "To",
      "Turku",
      ".",
    ]);
  });

  test.each([
    ["", "is empty"],
    ['{"id": 1, "text": "To Turku."}\n', "holds texts, but no labels"],
    ['[\n  {"name": "Turku"}\n]', 'no record with "tokens" or "text"'],
    [
      "Turku waits\nNNP VBZ\n0,1 LOC\n\nGhent too\nNNP RB\n0,1 LOC\n",
      'data:3:1 cannot be read. It seems to hold labels such as "0,1 LOC"',
    ],
    ['<ENAMEX TYPE="LOC">Turku</ENAMEX> and <ENAMEX TYPE="LOC">Ghent</ENAMEX>', 'labels such as "<ENAMEX'],
    ["Turku 5\nwaits 0\nfor 0\nold 0\nships 0\nand 0\nInes 1\n", 'labels such as "5"'],
    ["Turku NNP B-NP\nwaits VBZ B-VP\n", "column 3 holds chunks"],
  ])("a near miss is refused with its cause: %j", (text, cause) => {
    expect(() => read({ data: text }, ["data"])).toThrow(cause);
  });

  test("in a folder, a file whose labels cannot be read is an error, and a README with examples is none", () => {
    const spans = "Turku waits\n0,1 LOC\n\nGhent too\n0,1 LOC\n";
    const { problems } = read({ "a.conll": clean, "b.data": spans, "README.md": clean + spans }, ["."]);
    expect(problems).toMatchObject([{ path: pathOf("b.data"), code: "unreadable", severity: "error" }]);
  });

  test("texts in JSON are tagged without their braces, and labels that cannot be read are not taken for prose", () => {
    const contents = {
      "a.jsonl": '{"id": 7, "text": "To Turku."}\n',
      "b.txt": "Turku waits\n0,1 LOC\n\nGhent\n0,1 LOC\n",
    };
    expect(read(contents, ["a.jsonl"], { plainText: true }).documents).toMatchObject([{ id: "7", prose: "To Turku." }]);
    expect(() => read(contents, ["b.txt"], { plainText: true })).toThrow("seems to hold labels");
  });

  test.skipIf(process.platform === "win32")(
    "links that lead in a circle repeat nothing, and one that leads nowhere is an error",
    () => {
      const folder = folderWith({ "corpus/part/a.conll": clean, "elsewhere/b.conll": clean, "corpus/c.ann": "" });
      const links = {
        self: ".",
        again: "part",
        "part/up": "..",
        top: "..",
        out: "../elsewhere",
        out2: "../elsewhere",
        "c.txt": "gone",
      };
      for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "corpus", name));
      const { documents, problems } = readCorpus([join(folder, "corpus")]);
      expect(documents.map(({ id }) => id)).toEqual(["b.conll", "a.conll"]);
      expect(problems).toMatchObject([{ code: "unreadable", message: expect.stringContaining("c.txt is a link") }]);
    },
  );

  test("extensions may be in capitals", () => {
    const contents = {
      "A.TXT": "Turku",
      "A.ANN": "T1\tLOC 0 5\tTurku",
      "B.TXT": "1\nfi\n\n\nGhent",
      "B.OUT": "1\nGhent\tGhent\tLOC\t1",
    };
    expect(entitiesIn(read(contents, ["."]))).toEqual(["LOC Turku", "LOC Ghent"]);
  });

  test("a missing path and a folder without annotations are errors", () => {
    expect(() => read({}, ["gone"])).toThrow("does not exist");
    expect(() => read({ README: "Notes" }, ["."])).toThrow("holds no annotated files");
  });
});

describe("past a limit a file is refused", () => {
  test("its size", () => {
    const folder = folderWith({ "huge.conll": "", "small.conll": clean });
    truncateSync(join(folder, "huge.conll"), limits.fileBytes + 1);
    expect(() => readCorpus([join(folder, "huge.conll")])).toThrow("larger than the limit of 128 MB");
    expect(readCorpus([folder]).problems).toMatchObject([{ code: "unreadable" }]);
  });

  test("a line's length", () => {
    expect(conll(`a O\n${"b".repeat(limits.lineCharacters)} O`).problems).toMatchObject([
      { message: expect.stringContaining("1,000,000"), range: { from: 4 } },
    ]);
  });

  test("the depth of nesting", () => {
    const stack = (depth: number) => Array.from({ length: depth }, (_, i) => i);
    const columns = (depth: number) =>
      conll(
        `a ${stack(depth)
          .map((i) => `B-T${i}`)
          .join("|")}`,
      );
    expect(entitiesIn(columns(limits.nestingDepth))).toHaveLength(limits.nestingDepth);
    expect(codesIn(columns(limits.nestingDepth + 1))).toEqual(["unreadable"]);
    expect(codesIn(brat("a", lines(...stack(limits.nestingDepth + 1).map((i) => `T${i}\tT${i} 0 1\ta`))))).toEqual([
      "unreadable",
    ]);
  });
});

test("offsets and positions convert as editors count them", () => {
  const index = new LineIndex("a\r\n🚢b\rc\u2028d\n");
  expect([5, 9, 11].map((offset) => index.positionAt(offset))).toEqual([
    { line: 1, character: 2 },
    { line: 2, character: 2 },
    { line: 3, character: 0 },
  ]);
  expect([index.offsetAt({ line: 0, character: 9 }), index.offsetAt({ line: 1, character: 2 })]).toEqual([1, 5]);
});
