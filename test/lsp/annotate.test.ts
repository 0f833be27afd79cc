import { describe, expect, test } from "vitest";
import { editorWith, FakeEditor } from "./fakeEditor";
import { lines, brat, bsnlp, columns, prose, standoff } from "./samples";

describe("in a column file", () => {
  const bank = "Bank B-ORG\nof I-ORG\nNorway I-ORG";

  test.each([
    { command: "annotate", at: "ag‸reed O", answer: "ACT", before: "agreed O", after: "agreed B-ACT" },
    {
      command: "annotate",
      at: "‸of I-ORG\nNorway I-ORG\n‸",
      answer: "X",
      before: bank,
      after: "Bank B-ORG\nof I-ORG|B-X\nNorway I-ORG|I-X",
    },
    { command: "retype", at: "of I-ORG", answer: "LOC", before: bank, after: bank.replaceAll("ORG", "LOC") },
    { command: "resize", at: `‸The O\n${bank}‸`, before: "The O\nBank B-ORG", after: "The B-ORG\nBank I-ORG" },
    { command: "deleteEntity", at: "of I-ORG", before: bank, after: "Bank O\nof O\nNorway O" },
  ])("$command at $at changes only its tags, and can be undone", async ({ command, at, answer, before, after }) => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    editor.answers.push(answer);
    await editor.run(command, editor.at("a.conll", at));
    expect(editor.messages).toEqual([]);
    expect([editor.buffer("a.conll"), editor.onDisk("a.conll")]).toEqual([columns.replace(before, after), columns]);
    await editor.run("undoLastDecision");
    expect(editor.buffer("a.conll")).toBe(columns);
  });

  test("asks which of two nested entities is meant, and does nothing if the question is dismissed", async () => {
    const nested = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");
    const editor = await editorWith({ "a.conll": nested }).open("a.conll");
    editor.answers.push(undefined, "LOC: Norway");
    await editor.run("deleteEntity", editor.at("a.conll", "Norway I-ORG"));
    expect(editor.questions).toMatchObject([{ choices: [{ label: "LOC: Norway" }, { label: "ORG: Bank of Norway" }] }]);
    expect([editor.buffer("a.conll"), editor.messages]).toEqual([nested, []]);
    await editor.run("deleteEntity", editor.at("a.conll", "Norway I-ORG"));
    expect(editor.buffer("a.conll")).toBe(columns);
  });

  test.each([
    ["annotate", "‸votes O\n\nNorway‸", "X", "one sentence into the next"],
    ["annotate", "votes O", "two words", "cannot be a type"],
    ["retype", "of I-ORG", "A|B", "cannot be a type"],
    ["retype", "votes O", "X", "no entity here"],
  ])("%s at %j as %s is refused", async (command, at, type, message) => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    await editor.run(command, editor.at("a.conll", at), type);
    expect([editor.buffer("a.conll"), editor.messages]).toEqual([columns, [expect.stringContaining(message)]]);
  });

  test("a file that changes while the user is choosing a type is left alone", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    editor.pick = async () => (editor.type("a.conll", "Norway", "So O\nNorway"), "PER");
    await editor.run("retype", editor.at("a.conll", "of I-ORG"));
    expect([editor.buffer("a.conll"), editor.messages]).toEqual([
      `So O\n${columns}`,
      [expect.stringContaining("changed")],
    ]);
  });

  test("a hand edit is undone after a restart, and later typing is kept", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    await editor.run("deleteEntity", editor.at("a.conll", "of I-ORG"));
    editor.type("a.conll", "Norway", "So O\nNorway");
    await editor.save(editor.uri("a.conll"));
    const restarted = await new FakeEditor(editor.folder).open("a.conll");
    await restarted.run("undoLastDecision");
    expect(restarted.buffer("a.conll")).toBe(`So O\n${columns}`);
  });
});

describe("in the text of a BRAT pair", () => {
  test.each([
    ["annotate", "with‸ Anna Berg‸", `${standoff}T4\tPER 59 68\tAnna Berg\n`],
    ["annotate", "‸Be‸rg", `${standoff}T4\tPER 64 66\tBe\n`],
    ["retype", "‸Bank", standoff.replace("ORG", "PER")],
    ["resize", "‸The Bank of Norway‸", standoff.replace("32 46\t", "28 46\tThe ")],
    ["deleteEntity", "‸Norway waits", standoff.replace(/T2.*\n/, "")],
  ])("%s at %j edits and saves the partner alone, and can be undone", async (command, at, after) => {
    const editor = await editorWith(brat).open("a.txt");
    await editor.run(command, editor.at("a.txt", at), "PER");
    expect([editor.messages, editor.onDisk("a.ann"), editor.buffer("a.txt")]).toEqual([[], after, prose]);
    await editor.run("undoLastDecision");
    expect(editor.onDisk("a.ann")).toBe(standoff);
  });

  test("deleting an entity that a relation refers to warns first, and undo brings both back", async () => {
    const related = `${standoff}R1\tIn Arg1:T3 Arg2:T1\n`;
    const editor = await editorWith({ ...brat, "a.ann": related }).open("a.txt");
    editor.answers.push(false, true);
    await editor.run("deleteEntity", editor.at("a.txt", "Bank"));
    expect([editor.questions, editor.onDisk("a.ann")]).toEqual([[expect.stringContaining("R1")], related]);
    await editor.run("deleteEntity", editor.at("a.txt", "Bank"));
    expect(editor.onDisk("a.ann")).toBe(standoff.replace(/T3.*\n/, ""));
    await editor.run("undoLastDecision");
    expect(editor.onDisk("a.ann")).toBe(related);
  });
});

describe("in the text of a BSNLP pair", () => {
  const [raw, annotated] = Object.keys(bsnlp) as [keyof typeof bsnlp, keyof typeof bsnlp];

  test("an outermost entity adds a row", async () => {
    const editor = await editorWith(bsnlp).open(raw);
    editor.answers.push(true);
    await editor.run("annotate", editor.at(raw, "‸Anna Berg‸"), "PER");
    expect(editor.onDisk(annotated).replace(/Anna Berg\t.*\tPER\t.*\n/, "")).toBe(bsnlp[annotated]);
    expect(editor.onDisk(annotated)).toContain("Anna Berg");
    expect(editor.onDisk(raw)).toBe(bsnlp[raw]);
  });

  test("an inner entity lives in the decisions file, where it can be retyped, deleted and restored", async () => {
    const editor = await editorWith(bsnlp).open(raw);
    const inner = () => editor.painting(raw).marks.flatMap(({ kind, label }) => (kind === "inner" ? label!.text : []));
    await editor.run("annotate", editor.at(raw, "‸Bank‸"), "PRO");
    expect([inner(), editor.messages]).toEqual([["PRO"], [expect.stringContaining("kept with the decisions")]]);

    editor.answers.push("PRO: Bank", "EVT: Bank");
    await editor.run("retype", editor.at(raw, "Bank"), "EVT");
    expect(inner()).toEqual(["EVT"]);
    await editor.run("deleteEntity", editor.at(raw, "Bank"));
    expect(inner()).toEqual([]);
    for (const expected of [["EVT"], ["PRO"], []]) {
      await editor.run("undoLastDecision");
      expect(inner()).toEqual(expected);
    }
    expect(editor.onDisk(annotated)).toBe(bsnlp[annotated]);
  });
});

test("commands say where they work when the cursor is elsewhere", async () => {
  const editor = await editorWith({ "notes.txt": lines("Some notes.") }).open("notes.txt");
  await editor.run("annotate", editor.at("notes.txt", "‸Some‸"));
  await editor.run("accept");
  expect(editor.messages).toEqual(Array(2).fill(expect.stringContaining("works in an annotated file")));
});
