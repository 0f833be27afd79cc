import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { editorWith, FakeEditor } from "./fakeEditor";
import { lines, brat, bsnlp, columns, prose, standoff } from "./samples";

const NORWAY = ["LOC: Norway"];
const accepted = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");
const acceptedStandoff = `${standoff}T4\tLOC 40 46\tNorway\n`;
const DECISIONS = ".nestling/decisions.jsonl";

describe("in a column file", () => {
  const opened = (text: string | Uint8Array = columns) => editorWith({ "a.conll": text }).open("a.conll");

  test("accepting is a plain edit, which the user saves", async () => {
    const editor = await opened();
    const action = await editor.quickFix("a.conll", "Norway I-O‸RG", "Accept LOC: Norway");
    expect(action.edit).toBeDefined();
    expect(editor.buffer("a.conll")).toBe(accepted);
    expect(editor.onDisk("a.conll")).toBe(columns);
    expect(editor.suggestions("a.conll")).toEqual([]);
  });

  test("the editor's own undo brings the suggestion back, and leaves nothing to undo", async () => {
    const editor = await opened();
    await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
    editor.type("a.conll", "|B-LOC", "");
    expect(editor.suggestions("a.conll")).toEqual(NORWAY);
    await editor.run("undoLastDecision");
    expect(editor.messages).toEqual(["There is no decision to undo."]);
  });

  test("an accept is undone after edits elsewhere in the file", async () => {
    const editor = await opened();
    await editor.run("accept", editor.at("a.conll", "Norway I-ORG"));
    editor.type("a.conll", "votes O", "votes O\ntoday O");
    await editor.run("undoLastDecision");
    expect(editor.buffer("a.conll")).toBe(columns.replace("votes O", "votes O\ntoday O"));
    expect(editor.messages).toEqual(["Undid accepting LOC: Norway."]);
  });

  test("a rejection outlives a restart, and so does undoing it", async () => {
    const first = await opened();
    await first.quickFix("a.conll", "Norway I-ORG", "Reject LOC: Norway");
    expect(first.buffer("a.conll")).toBe(columns);

    const second = await new FakeEditor(first.folder).open("a.conll");
    expect(second.suggestions("a.conll")).toEqual([]);
    await second.run("undoLastDecision");
    expect(second.suggestions("a.conll")).toEqual(NORWAY);
  });

  test("a fix offered for text that has since changed does nothing", async () => {
    const editor = await opened();
    const { command } = editor.actions("a.conll", "Norway I-ORG").find(({ title }) => title.startsWith("Reject"))!;
    editor.type("a.conll", "The O", "Today O\nthe O");
    await editor.run("reject", ...command!.arguments!);
    expect(editor.messages).toEqual([expect.stringContaining("The text has changed")]);
    expect(existsSync(editor.path(DECISIONS))).toBe(false);
  });

  test('with nesting set to "decisions", accepting leaves the corpus alone', async () => {
    const config = JSON.stringify({ version: 1, nesting: "decisions" });
    const editor = await editorWith({ "a.conll": columns, "nestling.json": config }).open("a.conll");
    await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
    expect(editor.buffer("a.conll")).toBe(columns);
    expect(editor.suggestions("a.conll")).toEqual([]);
    expect(editor.painting("a.conll").marks).toContainEqual(
      expect.objectContaining({ kind: "inner", label: expect.objectContaining({ text: "LOC" }) }),
    );
  });

  test("CRLF and a BOM survive an accept", async () => {
    const dressed = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const editor = await opened(dressed(columns));
    await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
    await editor.save(editor.uri("a.conll"));
    expect(editor.onDisk("a.conll")).toBe(dressed(accepted));
  });

  describe.each([
    ["mixed line ends", "utf8", (text: string) => text.replace("votes O\n", "votes O\r\n")],
    ["wrong encoding", "latin1", (text: string) => text.replace("votes", "café")],
  ] as const)("that the editor cannot save unchanged: %s", (cause, encoding, spoil) => {
    const opened = (bytes: Buffer) =>
      editorWith({ "a.conll": bytes, "nestling.json": JSON.stringify({ encoding }) }).open("a.conll");

    test("is edited on disk, and undone there", async () => {
      const editor = await opened(Buffer.from(spoil(columns), encoding));
      const shown = editor.buffer("a.conll");
      const action = await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
      expect(action.edit).toBeUndefined();
      expect(editor.buffer("a.conll")).toBe(shown);
      expect(editor.onDisk("a.conll", encoding)).toBe(spoil(accepted));
      expect(editor.suggestions("a.conll")).toEqual([]);

      await editor.run("undoLastDecision");
      expect(editor.onDisk("a.conll", encoding)).toBe(spoil(columns));
    });

    test("is refused while it has unsaved changes", async () => {
      const editor = await opened(Buffer.from(spoil(columns), encoding));
      editor.type("a.conll", "waits", "rests");
      await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
      expect(editor.messages).toEqual([expect.stringMatching(new RegExp(`a.conll .*${cause}.*Revert`))]);
      expect(editor.onDisk("a.conll", encoding)).toBe(spoil(columns));
      expect(editor.buffer("a.conll")).not.toContain("|");
    });
  });

  test("a UTF-8 file that the editor decoded as a code page is edited on disk", async () => {
    const stored = columns.replace("votes", "café");
    const editor = await opened(stored);
    editor.service.open(editor.uri("a.conll"), 1, Buffer.from(stored).toString("latin1"));
    await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
    expect(editor.onDisk("a.conll")).toBe(accepted.replace("votes", "café"));
  });
});

describe("in the text of a BRAT pair", () => {
  test("accepting appends one line to the partner and saves it, and undo restores its bytes", async () => {
    const editor = await editorWith(brat).open("a.txt");
    await editor.quickFix("a.txt", "of Nor‸way", "Accept");
    expect([editor.onDisk("a.ann"), editor.buffer("a.txt")]).toEqual([acceptedStandoff, prose]);
    expect(editor.suggestions("a.txt")).toEqual([]);

    await editor.run("undoLastDecision");
    expect(editor.onDisk("a.ann")).toBe(standoff);
    expect(editor.suggestions("a.txt")).toEqual(NORWAY);
  });

  test.each(["quick fix", "command"])("a partner with unsaved changes is not saved by the %s", async (way) => {
    const editor = await (await editorWith(brat).open("a.ann")).open("a.txt");
    editor.type("a.ann", "T1", "T9");
    if (way === "command") await editor.run("accept", editor.at("a.txt", "of Nor‸way"));
    else await editor.quickFix("a.txt", "of Nor‸way", "Accept");
    expect(editor.buffer("a.ann")).toContain("T10\tLOC 40 46\tNorway");
    expect(editor.onDisk("a.ann")).toBe(standoff);
  });

  test("offsets count the line ends on disk, which the editor has evened out", async () => {
    const annotations = lines("T1\tLOC 0 6\tNorway", "T2\tLOC 15 21\tNorway", "T3\tORG 33 47\tBank of Norway");
    const editor = await editorWith({ "a.txt": prose.replace("\n", "\r\n"), "a.ann": annotations }).open("a.txt");
    const [suggestion, ...others] = editor.diagnostics("a.txt");
    expect([editor.textAt({ uri: editor.uri("a.txt"), range: suggestion!.range }), others]).toEqual(["Norway", []]);
    await editor.quickFix("a.txt", "of Nor‸way", "Accept");
    expect(editor.onDisk("a.ann")).toBe(`${annotations}T4\tLOC 41 47\tNorway\n`);
  });

  test("a closed partner with mixed line ends never passes through the editor", async () => {
    const editor = await editorWith({ ...brat, "a.ann": standoff.replace("\n", "\r\n") }).open("a.txt");
    await editor.quickFix("a.txt", "of Nor‸way", "Accept");
    expect(editor.onDisk("a.ann")).toBe(acceptedStandoff.replace("\n", "\r\n"));
  });

  test("nothing is written against a text with unsaved changes", async () => {
    const editor = await editorWith(brat).open("a.txt");
    editor.type("a.txt", "agreed", "argued");
    await editor.quickFix("a.txt", "of Nor‸way", "Accept");
    expect(editor.messages).toEqual([expect.stringContaining("a.txt has unsaved changes")]);
    expect(editor.onDisk("a.ann")).toBe(standoff);
  });

  test("two accepts sent at once write one line", async () => {
    const editor = await editorWith(brat).open("a.txt");
    const location = editor.at("a.txt", "of Nor‸way");
    await Promise.all([editor.run("accept", location), editor.run("accept", location)]);
    expect(editor.onDisk("a.ann")).toBe(acceptedStandoff);
  });

  test("a rejection does not leak to the same sentence in another document", async () => {
    const editor = await (await editorWith({ ...brat, "b.txt": prose, "b.ann": standoff }).open("a.txt")).open("b.txt");
    await editor.quickFix("a.txt", "of Nor‸way", "Reject");
    const rejected = (name: string) => editor.cursor(name, "Bank").view.labels.decidedSentences.length;
    expect([rejected("a.txt"), rejected("b.txt")]).toEqual([1, 0]);
  });
});

test("an inner entity accepted in BSNLP goes to the decisions file", async () => {
  const [raw, annotated] = Object.keys(bsnlp) as (keyof typeof bsnlp)[];
  const editor = await editorWith(bsnlp).open(raw!);
  await editor.quickFix(raw!, "of Nor‸way", "Accept");
  expect([editor.onDisk(raw!), editor.onDisk(annotated!)]).toEqual(Object.values(bsnlp));
  expect(JSON.parse(editor.onDisk(DECISIONS))).toMatchObject({ verdict: "accept", text: "Norway", type: "LOC" });
  expect(editor.suggestions(raw!)).toEqual([]);

  await editor.run("undoLastDecision");
  expect(editor.suggestions(raw!)).toEqual(NORWAY);
});

test.each([
  [DECISIONS, '{"version":99}\n', "newer Nestling"],
  ["nestling.json", "{ not json", "nestling.json"],
])("a %s that cannot be used is named, and blocks edits but not suggestions", async (name, content, message) => {
  const editor = await editorWith({ "a.conll": columns, [name]: content }).open("a.conll");
  expect(editor.suggestions("a.conll")).toEqual(NORWAY);
  expect(editor.diagnostics(name)).toMatchObject([{ message: expect.stringContaining(message) }]);
  await editor.quickFix("a.conll", "Norway I-ORG", "Accept");
  expect(editor.messages).toEqual([expect.stringContaining(message)]);
  expect([editor.buffer("a.conll"), editor.onDisk(name)]).toEqual([columns, content]);
});

test("next and previous go from suggestion to suggestion, and round the file's end", async () => {
  const twice = `${columns}\n${columns.replace("agreed", "refused")}`;
  const editor = await editorWith({ "a.conll": twice }).open("a.conll");
  const visited = [];
  editor.revealed = editor.at("a.conll", "");
  for (const command of ["next", "next", "next", "previous", "previous"]) {
    await editor.run(`${command}Suggestion`, editor.revealed);
    visited.push(editor.revealed.range.start.line);
  }
  expect(visited).toEqual([9, 21, 9, 21, 9]);
});
