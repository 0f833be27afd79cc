import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../server/src/formats/limits";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";

const fixture = (name: string) => readFileSync(new URL(`../formats/fixtures/${name}`, import.meta.url));
const typesIn = async (cwd: string, ...args: string[]) =>
  JSON.parse((await nestling(["stats", ...args, "--json"], { cwd })).stdout).types;

test("evaluate scores a file's predictions against its gold tags", async () => {
  const cwd = folderWith({ a: fixture("conlleval-gold-and-predicted.txt") });
  for (const pred of [[], ["--pred", "a"]]) {
    const { stdout } = await nestling(["evaluate", "--gold", "a", ...pred, "--json"], { cwd });
    expect(JSON.parse(stdout).overall).toMatchObject({ correct: 4, predicted: 6, gold: 6 });
  }
});

test("an encoding comes from the option, or by glob from nestling.json", async () => {
  const files = { "ru.txt": fixture("windows-1251.txt"), "sv.txt": "Malmö B-LOC\n" };
  const converted = async (more: object, ...args: string[]) =>
    nestling(["convert", ...args, "--to", "jsonl"], { cwd: folderWith({ ...files, ...more }) });
  expect(await converted({}, "ru.txt")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/ru\.txt:1:1 .*--encoding/),
  });
  expect((await converted({}, "ru.txt", "--encoding", "windows-1251")).stdout).toContain("Мира Толвана");
  const { stdout } = await converted({ "nestling.json": '{"encoding": {"ru.*": "windows-1251"}}' }, ".");
  expect(stdout).toMatch(/Мира Толвана.*Malmö/s);
});

test("numbers get their names from the option or from nestling.json", async () => {
  const tagNames = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC"];
  const cwd = folderWith({
    "hf/a.jsonl": fixture("hf-integer-tags.jsonl"),
    "hf/nestling.json": JSON.stringify({ tagNames }),
    "b.jsonl": fixture("doccano-annotations-label-ids.jsonl"),
  });
  expect(await typesIn(cwd, "hf")).toEqual({ PER: 1, ORG: 1, LOC: 1 });
  expect(await typesIn(cwd, "b.jsonl", "--tag-names", "4=PER,5=ORG,6=LOC")).toEqual({ PER: 1, ORG: 1, LOC: 2 });
});

test("a file that is skipped whole fails the command, which still reads the rest", async () => {
  const cwd = folderWith({ "huge.conll": "", "small.conll": "Turku B-LOC\n" });
  truncateSync(join(cwd, "huge.conll"), limits.fileBytes + 1);
  expect(await nestling(["convert", ".", "--to", "conll"], { cwd })).toMatchObject({
    status: 1,
    stdout: "Turku\tB-LOC\n\n",
  });
});

test("- is standard input", () => {
  const options = { input: "word,tag\nTurku,B-LOC\n", cwd: folderWith(), encoding: "utf8" } as const;
  expect(execFileSync(process.execPath, [cliPath, "convert", "-", "--to", "conll"], options)).toBe("Turku\tB-LOC\n\n");
});
