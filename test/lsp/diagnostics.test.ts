import { renameSync, rmSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { DiagnosticSeverity } from "vscode-languageserver";
import { editorWith } from "./fakeEditor";
import { lines, brat, bsnlp, columns, prose, standoff } from "./samples";

const bank = lines("The O", "Bank B-ORG", "of I-ORG", "Norway I-ORG", "agreed O");
const country = lines("Norway B-LOC", "votes O", "", "Norway B-LOC", "waits O");

describe("suggestions", () => {
  test("are information from nestling, on the suggested words", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    expect(editor.diagnostics("a.conll")).toEqual([
      {
        source: "nestling",
        code: "suggestion",
        severity: DiagnosticSeverity.Information,
        message: expect.stringMatching(/^LOC: Norway \(0\.\d\d\), inside ORG: Bank of Norway$/),
        range: editor.at("a.conll", "‸Norway‸ I-ORG").range,
      },
    ]);
  });

  test("draw on the corpus's other files, and follow them as they come, change and go", async () => {
    const editor = await editorWith({ "a.conll": bank, "b.conll": country }).open("a.conll");
    expect(editor.suggestions("a.conll")).toEqual(["LOC: Norway"]);

    await editor.open("b.conll");
    editor.type("b.conll", country, country.replaceAll("LOC", "GPE"));
    expect(editor.suggestions("a.conll") && editor.suggestions("a.conll")).toEqual(["GPE: Norway"]);
    editor.close("b.conll");
    expect(editor.suggestions("a.conll")).toEqual(["LOC: Norway"]);

    rmSync(editor.path("b.conll"));
    editor.service.filesChanged([editor.path("b.conll")]);
    expect(editor.suggestions("a.conll")).toEqual([]);
    await editor.writeOnDisk("c.conll", country);
    await expect.poll(() => editor.suggestions("a.conll")).toEqual(["LOC: Norway"]);
  });

  test("follow each key in the edited sentence, and elsewhere once typing pauses", async () => {
    const editor = await editorWith({ "a.conll": `${country}\n${bank}\n${bank}` }).open("a.conll");
    expect(editor.suggestions("a.conll")).toEqual(["LOC: Norway", "LOC: Norway"]);
    const published = vi.spyOn(editor, "publish");
    const latest = () =>
      published.mock.lastCall?.[2].map(({ message, range }) => `${range.start.line} ${String(message).slice(0, 3)}`);

    editor.type("a.conll", `${country}\n${bank}`, `${country.replaceAll("LOC", "GPE")}\nOslo O\n`);
    editor.publisher.publish("edited");
    expect(latest()).toEqual(["11 LOC"]);
    await expect.poll(latest, { timeout: 60_000 }).toEqual(["11 GPE"]);
  });

  test("do so in a pair too, which is read whole at each key", async () => {
    const editor = await editorWith(brat).open("a.ann");
    await editor.open("a.txt");
    expect(editor.suggestions("a.txt")).toEqual(["LOC: Norway"]);
    const published = vi.spyOn(editor, "publish");
    const afterTyping = (before, after) => {
      editor.type("a.ann", before, after);
      editor.publisher.publish("edited");
      const [, , diagnostics] = published.mock.calls.findLast(([uri]) => uri === editor.uri("a.txt"));
      return diagnostics.filter(({ code }) => code === "suggestion").map(({ message }) => message.slice(0, 3));
    };
    expect(afterTyping(standoff, standoff.replaceAll("LOC", "GPE"))).toEqual(["LOC"]);
    expect(afterTyping("32 46\tBank of Norway", "32 36\tBank")).toEqual([]);
  });

  test("come from all of a large file, also one that is edited while it is being counted", async () => {
    const editor = editorWith({ "a.conll": `${bank}\n${"Oslo B-LOC\n\n".repeat(2000)}${country}` });
    const counted = editor.open("a.conll");
    editor.type("a.conll", country, country.replaceAll("LOC", "GPE"));
    editor.diagnostics("a.conll");
    await counted;
    expect(editor.suggestions("a.conll")).toEqual(["GPE: Norway"]);
  });

  test("do not outlive a checkout under an open text", async () => {
    const editor = await editorWith(brat).open("a.txt");
    expect(editor.suggestions("a.txt")).toEqual(["LOC: Norway"]);
    await editor.writeOnDisk("a.ann", `${standoff}T4\tLOC 40 46\tNorway\n`);
    expect(editor.diagnostics("a.txt")).toEqual([]);
    await editor.writeOnDisk("a.txt", `Today.\n${prose}`);
    await editor.writeOnDisk(
      "a.ann",
      standoff.replace(/(?<= )\d+/g, (offset) => String(Number(offset) + 7)),
    );
    expect(editor.diagnostics("a.txt").map(({ range }) => range)).toEqual([editor.at("a.txt", "of ‸Norway‸").range]);
  });

  test("do not count a renamed file twice, nor stay in a text whose partner was renamed", async () => {
    const editor = await editorWith({ "a.conll": bank, "b.conll": country, ...brat }).open("a.conll");
    await editor.open("a.txt");
    const before = editor.diagnostics("a.conll");
    for (const [from, to] of [
      ["b.conll", "c.conll"],
      ["a.ann", "b.ann"],
    ] as const) {
      renameSync(editor.path(from), editor.path(to));
      editor.service.filesChanged([editor.path(from), editor.path(to)]);
    }
    await editor.cursor("a.conll").corpus.loaded;
    expect([editor.diagnostics("a.conll"), editor.diagnostics("a.txt")]).toEqual([before, []]);
    expect(editor.painting("a.txt").marks).toEqual([]);
  });

  test("draw on another folder only when nestling.json puts it in the same corpus", async () => {
    const editor = await editorWith({ "one/a.conll": bank, "two/b.conll": country }).open("one/a.conll");
    expect(editor.suggestions("one/a.conll")).toEqual([]);
    const corpora = { news: { train: ["one", "two/b.conll"] } };
    await editor.writeOnDisk("nestling.json", JSON.stringify({ version: 1, corpora }));
    await expect.poll(() => editor.suggestions("one/a.conll")).toEqual(["LOC: Norway"]);
  });

  test("obey the rules in nestling.json and the threshold setting", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    const rules = [{ type: "LOC", inside: "ORG", action: "retype", to: "GPE" }];
    await editor.writeOnDisk("nestling.json", JSON.stringify({ version: 1, rules }));
    expect(editor.suggestions("a.conll")).toEqual(["GPE: Norway"]);
    editor.service.configure({ threshold: 1 });
    expect(editor.suggestions("a.conll")).toEqual([]);
  });

  test("follow the screen through a long file, and never crowd out an error", async () => {
    const broken = lines("Oslo B-LOC", "Riga I-PER", "");
    const text = `${columns}\n`.repeat(1200) + broken.repeat(900);
    const editor = await editorWith({ "a.conll": text }).open("a.conll");
    editor.service.look(editor.uri("a.conll"), [{ first: 12_000, last: 12_040 }]);
    const diagnostics = editor.diagnostics("a.conll");
    const suggested = diagnostics.filter(({ code }) => code === "suggestion").map(({ range }) => range.start.line);
    expect([diagnostics.length, suggested.length]).toEqual([1000, 100]);
    expect(suggested.filter((line) => Math.abs(line - 12_020) > 700)).toEqual([]);
  });
});

describe("problems", () => {
  test("a broken line gets a diagnostic, whose fix is a plain edit", async () => {
    const editor = await editorWith({ "a.conll": columns.replace("of I-ORG", "of I-ORG\nthe O") }).open("a.conll");
    expect(editor.diagnostics("a.conll")[0]).toMatchObject({ code: "illegal-transition", severity: 1 });
    const [fix] = editor.actions("a.conll", "‸Norway I-ORG");
    await editor.applyEdit("", fix!.edit!);
    expect(editor.diagnostics("a.conll").map(({ code }) => code)).not.toContain("illegal-transition");
  });

  test("those of an .ann appear in its text too, and can be mended and undone from there", async () => {
    const broken = standoff.replace("32 46", "32 45");
    const editor = await editorWith({ ...brat, "a.ann": broken }).open("a.txt");
    const [problem] = editor.diagnostics("a.txt");
    expect(problem!.message).toContain("Bank of Norwa");

    const location = { uri: editor.uri("a.txt"), range: problem!.range };
    const marked = editor.textAt(location);
    const fix = editor.actions("a.txt", marked).find(({ command }) => command?.command === "nestling.applyFix")!;
    await editor.quickFix("a.txt", marked, fix.title);
    expect([editor.onDisk("a.ann"), editor.buffer("a.txt")]).toEqual([standoff, prose]);
    await editor.run("undoLastDecision");
    expect(editor.onDisk("a.ann")).toBe(broken);
  });

  test("go when the file is closed", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    expect(editor.diagnostics("a.conll")).not.toEqual([]);
    editor.close("a.conll");
    expect(editor.diagnostics("a.conll")).toEqual([]);
  });
});

describe("recognition by content", () => {
  const [raw, annotated] = Object.keys(bsnlp) as [string, string];

  test.each([
    ["train.txt", { "train.txt": columns }, "conll"],
    ["eng.testa", { "eng.testa": columns }, "conll"],
    ["a.ann", brat, "brat-standoff"],
    ["a.txt", brat, undefined],
    [annotated, bsnlp, "bsnlp"],
    [raw, bsnlp, undefined],
  ])("%s is a corpus file", async (name, files, language) => {
    const painting = (await editorWith(files).open(name)).painting(name);
    expect(painting.language).toBe(language);
    expect(painting.assumed).toBeTruthy();
    expect(painting.marks).not.toEqual([]);
  });

  test.each([
    ["notes.txt", prose],
    ["prices.tsv", lines("item\tprice", "tea\t3", "rye\t4")],
    ["job.out", lines("epoch 1 loss 0.5", "epoch 2 loss 0.4")],
  ])("%s is left alone", async (name, content) => {
    const editor = await editorWith({ [name]: content }).open(name);
    expect([editor.diagnostics(name), editor.painting(name), editor.cursor(name)]).toEqual([[], undefined, undefined]);
  });
});

describe("decorations", () => {
  test("colour words and tags by type, and show a sentence as prose above it", async () => {
    const editor = await editorWith({ "a.conll": columns }).open("a.conll");
    const { marks, captions } = editor.painting("a.conll");
    const uri = editor.uri("a.conll");
    expect(
      marks.map(({ kind, ranges }) => [kind, ranges.map((range) => editor.textAt({ uri, range })).join(" ")]),
    ).toEqual([
      ["outer", "Norway B-LOC"],
      ["outer", "Norway B-LOC"],
      ["suggestion", "Norway"],
      ["outer", "Bank of Norway B-ORG I-ORG I-ORG"],
    ]);
    expect(new Set(marks.slice(0, 3).map(({ colour }) => colour)).size).toBe(1);
    expect(marks[3]!.colour).not.toBe(marks[0]!.colour);
    expect(captions.at(-1)).toEqual({ line: 5, text: "The [ORG Bank of [LOC? Norway]] agreed" });
  });

  test("take colours from visual.conf, but nothing that is not a colour", async () => {
    const conf = {
      "annotation.conf": lines("[entities]", "LOC", "ORG"),
      "visual.conf": lines("[drawing]", "LOC\tbgColor:#88aaff", "ORG\tbgColor:red;display=none"),
    };
    const editor = await editorWith({ ...brat, ...conf }).open("a.txt");
    const colours = new Map(editor.painting("a.txt").marks.map(({ label, colour }) => [label!.text, colour]));
    expect(colours.get("LOC")).toBe("#88aaff");
    expect(colours.get("ORG")).not.toContain(";");
  });
});
