import { describe, expect, test } from "vitest";
import type { DocumentSymbol, MarkupContent } from "vscode-languageserver";
import { completions } from "../../server/src/lsp/features/completion";
import { hover } from "../../server/src/lsp/features/hover";
import { allMentions, definitions } from "../../server/src/lsp/features/navigation";
import { folds, outline } from "../../server/src/lsp/features/outline";
import { bracketed } from "../../server/src/lsp/features/prose";
import { editorWith, type FakeEditor } from "./fakeEditor";
import { lines, brat, bsnlp, columns, standoff } from "./samples";

const nested = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");

describe("hover", () => {
  const hovered = (editor: FakeEditor, name: string, at: string) =>
    (hover(editor.cursor(name, at))?.contents as MarkupContent | undefined)?.value;

  test("names the entities on a line and shows their sentence as prose", async () => {
    const editor = await editorWith({ "a.conll": nested }).open("a.conll");
    expect(hovered(editor, "a.conll", "Norway I-ORG")!.split("\n\n")).toEqual([
      "**LOC** Norway · inside ORG Bank of Norway",
      "**ORG** Bank of Norway",
      String.raw`The \[ORG Bank of \[LOC Norway\]\] agreed`,
    ]);
  });

  test("gives a suggestion's score and evidence in a text, and nothing on a plain word", async () => {
    const editor = await editorWith(brat).open("a.txt");
    expect(hovered(editor, "a.txt", "of Nor‸way")).toMatch(
      /Suggested: \*\*LOC\*\* Norway · score 0\.\d\d · labelled LOC/,
    );
    expect(hovered(editor, "a.txt", "agr‸eed")).toBeUndefined();
  });

  test("keeps a corpus's text from becoming a link or an image", async () => {
    const editor = await editorWith({ "a.conll": lines("![x](command:y) B-ORG", "<b> O") }).open("a.conll");
    expect(hovered(editor, "a.conll", "B-ORG")).not.toMatch(/(?<!\\)[[<]/);
  });
});

test("brackets name the type where entities cross", () => {
  const entities = [
    { start: 0, end: 2, type: "A" },
    { start: 1, end: 3, type: "B" },
  ];
  expect(bracketed(["x", "y", "z"], entities)).toBe("[A x [B y A] z]");
});

describe("completion", () => {
  const offered = (editor: FakeEditor, name: string, at: string) =>
    completions(editor.cursor(name, at)).map(({ label }) => label);

  test("offers the tags that are legal after the line above, and not the half-typed one", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    editor.type("a.conll", "agreed O", "agreed B-L");
    expect(offered(editor, "a.conll", "agreed B-L‸")).toEqual(["I-ORG", "B-LOC", "B-ORG", "O"]);
    expect(offered(editor, "a.conll", "agr‸eed")).toEqual([]);
  });

  test("offers types in an .ann, and nothing in its text", async () => {
    const editor = await (await editorWith(brat).open("a.txt")).open("a.ann");
    editor.type("a.ann", standoff, `${standoff}T4\t`);
    expect(offered(editor, "a.ann", "T4\t‸")).toEqual(["LOC", "ORG"]);
    expect(offered(editor, "a.txt", "Bank")).toEqual([]);
  });
});

describe("outline and folding", () => {
  const documents = `-DOCSTART- O\n\n${lines("Oslo B-LOC", "sleeps O")}\n-DOCSTART- O\n\n${nested}`;
  const tree = (symbols: DocumentSymbol[] = []): unknown[] =>
    symbols.map(({ name, children }) => (children?.length ? { [name]: tree(children) } : name));

  test("a column file has documents, sentences and entities as they nest", async () => {
    const { file, path, text } = (await editorWith({ "a.conll": documents }).open("a.conll")).cursor("a.conll");
    expect(tree(outline(file, path, text))).toEqual([
      { "a.conll#1": [{ "Oslo sleeps": ["Oslo"] }] },
      {
        "a.conll#2": [
          { "Norway votes": ["Norway"] },
          { "Norway waits": ["Norway"] },
          { "The Bank of Norway agreed": [{ "Bank of Norway": ["Norway"] }] },
        ],
      },
    ]);
    expect(
      folds(file, text)
        .map(({ startLine, endLine }) => `${startLine}-${endLine}`)
        .join(" "),
    ).toBe("0-3 5-17 2-3 7-8 10-11 13-17");
  });

  test("an annotation file lists each of its rows once", async () => {
    const name = Object.keys(bsnlp)[1]!;
    const { file, path, text } = (await editorWith(bsnlp).open(name)).cursor(name);
    expect(outline(file, path, text).map(({ name, detail }) => `${detail} ${name}`)).toEqual([
      "LOC Norway",
      "ORG Bank of Norway",
    ]);
  });
});

describe("navigation", () => {
  test("go to definition leads from a text to its .ann and back", async () => {
    const editor = await (await editorWith(brat).open("a.txt")).open("a.ann");
    const targets = (name: string, at: string) => definitions(editor.service, editor.cursor(name, at));
    expect(targets("a.txt", "‸Bank")).toEqual([editor.at("a.ann", "‸T3\tORG 32 46\tBank of Norway‸")]);
    expect(targets("a.ann", "T2")).toEqual([editor.at("a.txt", "‸Norway‸ waits")]);
  });

  test("go to definition follows an id, and finds both parts of an entity with a gap", async () => {
    const more = lines("T4\tORG 32 36;40 46\tBank Norway", "R1\tIn Arg1:T3 Arg2:T1");
    const editor = await (await editorWith({ ...brat, "a.ann": standoff + more }).open("a.txt")).open("a.ann");
    const targets = (at: string) => definitions(editor.service, editor.cursor("a.ann", at));
    expect(targets("Arg1:T‸3")).toEqual([editor.at("a.ann", "‸T3‸\tORG")]);
    expect(targets("T4").map((location) => editor.textAt(location))).toEqual(["Bank", "Norway"]);
  });

  test("find all mentions covers the corpus's closed files, whatever the type", async () => {
    const other = lines("From O", "Norway B-GPE", "", "Norway O");
    const editor = await editorWith({ "a.conll": nested, "b.conll": other }).open("a.conll");
    const found = await allMentions(editor.service, editor.cursor("a.conll", "Norway B-LOC"));
    expect(found.map(({ uri, range }) => `${uri.split("/").pop()}:${range.start.line}`)).toEqual([
      "a.conll:0",
      "a.conll:3",
      "a.conll:9",
      "b.conll:1",
    ]);
  });
});
