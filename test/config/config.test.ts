import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { UserError } from "../../server/src/base/errors";
import { editableCorpora, loadConfig, readOptionsOf, updateConfig } from "../../server/src/config/config";
import { configSchema } from "../../server/src/config/schema";
import { inMemory, pathOf } from "../formats/support";
import { folderWith } from "../support/folder";
import { damaged, fuzzing } from "../support/fuzzing";

const version1 = readFileSync(new URL("version1.json", import.meta.url), "utf8");
const root = pathOf(".");
const load = (text: string) => loadConfig(root, inMemory({ "nestling.json": text }));

test("the stored example of version 1 still opens", () => {
  const config = load(version1);
  expect(config).toMatchObject(JSON.parse(version1.replace(/\/\/.*/, "")));
  expect(readOptionsOf(root, config).columns!(pathOf("data/dev.tsv"))).toMatchObject({ token: 2, tags: [3, 4] });
});

test("the example in the docs is valid", () => {
  const example = /```json\n([^]*?)```/.exec(readFileSync("docs/configuration.md", "utf8"))![1]!;
  expect(Object.keys(load(example).corpora)).not.toEqual([]);
});

// `npx vitest run test/config --update` writes it anew.
test("the editor's JSON schema is in step with the reader's", () =>
  expect(
    `${JSON.stringify(z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }), null, 2)}\n`,
  ).toMatchFileSnapshot("../../syntaxes/nestling.schema.json"));

test.each([
  ["a missing comma", '{\n  "version": 1\n  "model": "a"\n}', /nestling\.json:3:3 .*comma expected/],
  ["a truncated file", version1.slice(0, 200), /nestling\.json:\d+:\d+ is not valid JSON/],
  ["a merge conflict", '{\n<<<<<<< HEAD\n"model": "a"\n=======\n>>>>>>> b\n}', /nestling\.json:2:1 .*conflict markers/],
  ["endless brackets", "[".repeat(100_000), /nestling\.json.*nested too deeply/],
  ["a misspelled key", '{ "modle": "a" }', /nestling\.json.*modle/],
  ["a wrong value", '{ "columns": [{ "files": "*", "token": 0 }] }', /columns\.0\.token/],
  ["a newer version", '{ "version": 2, "other": 1 }', /version 2.*Update Nestling/],
])("%s gets a message, and the file is left untouched", (_, text, message) => {
  const folder = folderWith({ "nestling.json": text });
  expect(() => loadConfig(folder)).toThrow(message);
  expect(() => updateConfig(folder, ["model"], "b")).toThrow(message);
  expect(readFileSync(join(folder, "nestling.json"), "utf8")).toBe(text);
});

test("setting a value keeps comments, line ends and the BOM", () => {
  const before = `\uFEFF${version1.replaceAll("\n", "\r\n")}`;
  const folder = folderWith({ "nestling.json": before });
  updateConfig(folder, ["nesting"], "pipes");
  expect(readFileSync(join(folder, "nestling.json"), "utf8")).toBe(before.replace('"column"', '"pipes"'));
});

test("a corpus that the editor may change has no path that leads out of the project", () => {
  const folder = folderWith({ "project/..own/a.conll": "", "other/b.conll": "" });
  const [project, other] = [join(folder, "project"), join(folder, "other")];
  symlinkSync(other, join(project, "link"), "junction");
  const train = ["..own", "later/c.conll", "..", "../other", other, "link", "link/b.conll", "link/later"];
  expect(editableCorpora(project, configSchema.parse({ corpora: { a: { train } } }))).toEqual([
    [join(project, "..own"), join(project, "later/c.conll")],
  ]);
});

test("a damaged configuration is either usable or refused with a message", () => {
  fc.assert(
    fc.property(damaged(version1, [...'[]{}()",:*\\!@+|', "null", "1e999", "__proto__", "/*", "\0"]), (text) => {
      try {
        const config = load(text);
        readOptionsOf(root, config).columns!(pathOf("data/dev.tsv"));
        editableCorpora(root, config);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
    fuzzing,
  );
});
