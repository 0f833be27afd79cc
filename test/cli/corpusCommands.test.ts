import { linkSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { brat, bsnlp, columns, lines } from "../lsp/samples";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";

const nested = columns.replace("Norway I-ORG", "Norway I-ORG|B-LOC");

describe("check", () => {
  test("lists problems by file, line and column, and fails on an error", async () => {
    const cwd = folderWith({ "mein Körper (2)/a.conll": columns.replace("Norway I-ORG", "Norway I_ORG") });
    const { status, stdout, stderr } = await nestling(["check", "."], { cwd });
    expect(stdout.replaceAll("\\", "/")).toMatch(/^mein Körper \(2\)\/a\.conll:10:8: error: "I_ORG" is not a tag.*\n$/);
    expect([status, stderr]).toEqual([1, "Checked 1 file: 1 error, 0 warnings, 0 notes.\n"]);
  });

  test("warns of a test sentence that is trained on, which fails only with --strict", async () => {
    const cwd = folderWith({ "train.txt": columns, "test.txt": lines("Oslo B-LOC", "", "Norway B-LOC", "waits O") });
    const { status, stdout } = await nestling(["check", ".", "--json"], { cwd });
    expect(JSON.parse(stdout).problems).toMatchObject([{ file: "test.txt", line: 3, code: "shared-sentence" }]);
    expect([status, (await nestling(["check", ".", "--strict"], { cwd })).status]).toEqual([0, 1]);
  });
});

describe("stats", () => {
  test("counts a corpus of several formats, by source and by type", async () => {
    const cwd = folderWith({ "a.conll": nested, ...bsnlp });
    expect(JSON.parse((await nestling(["stats", ".", "--json"], { cwd })).stdout)).toMatchObject({
      ...{ documents: 2, sentences: 7, entities: 7, nested: 1, discontinuous: 0, types: { LOC: 5, ORG: 2 } },
      ...{ shareOfSentencesWithNesting: 1 / 7, meanEntityLength: 11 / 7, maxEntityLength: 3 },
      sources: [
        { source: "a.conll", documents: 1, tokens: 9 },
        { source: "news/en", documents: 1, tokens: 17 },
      ],
      mentions: [
        { type: "LOC", total: 5, distinct: 1, ratio: 5 },
        { type: "ORG", total: 2, distinct: 1, ratio: 2 },
      ],
    });
  });

  test("says what it assumed and what it skipped, and goes on", async () => {
    const cwd = folderWith({ dev: `Exported from our own tool\n\n${columns}` });
    const { status, stdout, stderr } = await nestling(["stats", "dev"], { cwd });
    expect(stdout).toMatch(/IOB2, space-separated[^]*Entities +3\n/);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^dev:1:1: warning: .*\nSkipped 1 line\.\n$/)]);
  });

  test("a missing file gets one message", async () => {
    expect(await nestling(["stats", "gone"], { cwd: folderWith() })).toEqual({
      status: 1,
      stdout: "",
      stderr: "nestling: gone does not exist. Check the path.\n",
    });
  });
});

describe("convert", () => {
  test("counts what the target cannot hold", async () => {
    const cwd = folderWith({ ...brat, "a.ann": `${brat["a.ann"]}T4\tLOC 40 46\tNorway\nR1\tIn Arg1:T3 Arg2:T4\n` });
    const { stdout, stderr } = await nestling(["convert", "a.txt", "--to", "conll", "--flat"], { cwd });
    expect(stdout).toContain("Norway\tI-ORG\n");
    expect(stderr).toMatch(/1 relations\n +1 nested entities/);
  });

  test("replaces neither its input nor, unasked, another file", async () => {
    const cwd = folderWith({ "a.conll": nested, "out/a.conll.ann": "mine" });
    // One file under two names, as A.conll and a.conll are on Windows and macOS.
    linkSync(join(cwd, "a.conll"), join(cwd, "same.conll"));
    for (const target of [
      ["conll", "--out", "a.conll", "--force"],
      ["conll", "--out", "same.conll"],
      ["brat", "--out", "out"],
    ]) {
      const refusal = { status: 1, stderr: expect.stringContaining("nothing was written") };
      expect(await nestling(["convert", "a.conll", "--to", ...target], { cwd })).toMatchObject(refusal);
    }
    expect([readFileSync(join(cwd, "a.conll"), "utf8"), readdirSync(join(cwd, "out"))]).toEqual([
      nested,
      ["a.conll.ann"],
    ]);
  });

  test("turns predictions for BSNLP documents into a submission", async () => {
    const cwd = folderWith(bsnlp);
    await nestling(["convert", "news", "--to", "jsonl", "--out", "predicted.jsonl"], { cwd });
    await nestling(["convert", "predicted.jsonl", "--to", "bsnlp", "--out", "submission"], { cwd });
    expect(readFileSync(join(cwd, "submission/news/en/en-1.out"), "utf8")).toBe(
      lines("en-1", "Norway\tNorway\tLOC\tLOC-Norway", "Bank of Norway\tBank of Norway\tORG\tORG-Bank-of-Norway"),
    );
  });

  test("keeps a document's id from leading out of the folder", async () => {
    const record = { doc_id: "../en/../../escaped", tokens: ["Oslo"], entities: [[0, 1, "LOC"]] };
    const folder = folderWith({ "in/a.jsonl": JSON.stringify(record) });
    for (const to of ["brat", "bsnlp"]) {
      expect(
        (await nestling(["convert", "a.jsonl", "--to", to, "--out", to], { cwd: join(folder, "in") })).status,
      ).toBe(0);
    }
    expect([readdirSync(folder), readdirSync(join(folder, "in"))]).toEqual([["in"], ["a.jsonl", "brat", "bsnlp"]]);
  });
});
