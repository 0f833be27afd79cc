import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import {
  applyEdits,
  modify,
  parse,
  printParseErrorCode,
  visit,
  type JSONPath,
  type ParseErrorCode,
} from "jsonc-parser";
import picomatch from "picomatch";
import { UserError } from "../base/errors";
import { projectPath, realPathOf, staysWithin } from "../base/paths";
import { writeWhole } from "../base/writing";
import type { ColumnOverrides, ReadOptions } from "../formats/annotatedFile";
import { diskFiles, type FileSource } from "../formats/files";
import { LineIndex, lineEndOf } from "../formats/text";
import { writeEdits } from "../formats/writeEdits";
import { commandLine } from "./commandLine";
import { CONFIG_VERSION, configSchema, type Config } from "./schema";

export type { Config } from "./schema";

export const CONFIG_NAME = "nestling.json";

/** The parser recurses, so without a bound a file of brackets would overflow the stack. */
const DEEPEST_VALUE = 20;

/** The nearest folder at or above a path that has a nestling.json or a .nestling folder. */
export function findRoot(path: string): string | undefined {
  for (let folder = resolve(path); ; folder = dirname(folder)) {
    if (existsSync(join(folder, CONFIG_NAME)) || existsSync(join(folder, ".nestling"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** The defaults where there is no nestling.json. Its paths stay as written, relative to the root. */
export function loadConfig(root: string, files: FileSource = diskFiles): Config {
  const path = join(root, CONFIG_NAME);
  return parseConfig(path, files.read(path)?.text ?? "");
}

export function parseConfig(path: string, text: string): Config {
  const value = parseJson(path, text) ?? {};
  const { version } = value as { version?: unknown };
  if (typeof version === "number" && version > CONFIG_VERSION) {
    throw new UserError(`${path} has version ${version}, which is newer than this Nestling knows.`, "Update Nestling.");
  }
  const { data, error } = configSchema.safeParse(value);
  if (data) return data;
  const flaws = error.issues.map((issue) => [issue.path.join("."), issue.message].filter(Boolean).join(": "));
  throw new UserError(
    `${path} is not valid (${flaws.join("; ")}).`,
    "Correct it: docs/configuration.md lists the keys.",
  );
}

function parseJson(path: string, text: string): unknown {
  const fail = (offset: number, cause: string): never => {
    const { line, character } = new LineIndex(text).positionAt(offset);
    throw new UserError(`${path}:${line + 1}:${character + 1} is not valid JSON: ${cause}.`, "Correct it there.");
  };
  const conflict = text.search(/^<{7}/m);
  if (conflict >= 0) fail(conflict, "a merge has left its conflict markers");
  const enter = (offset: number, _length: number, _line: number, _column: number, pathOf: () => JSONPath): void => {
    if (pathOf().length > DEEPEST_VALUE) fail(offset, "it is nested too deeply");
  };
  const onError = (code: ParseErrorCode, offset: number): void =>
    fail(
      offset,
      printParseErrorCode(code)
        .replace(/(?<=.)[A-Z]/g, " $&")
        .toLowerCase(),
    );
  const lenient = { allowTrailingComma: true, allowEmptyContent: true };
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onError }, lenient);
  return parse(text, [], lenient);
}

/** Sets one value, or removes it if undefined, and keeps comments and layout. An index of -1 appends to a list. */
export function updateConfig(root: string, jsonPath: JSONPath, value: unknown): void {
  const path = join(root, CONFIG_NAME);
  const before = diskFiles.read(path)?.text;
  const text = before?.trim() ? before : `{\n  "version": ${CONFIG_VERSION}\n}\n`;
  parseConfig(path, text);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: lineEndOf(text) };
  const after = applyEdits(text, modify(text, jsonPath, value, { formattingOptions }));
  parseConfig(path, after);
  if (before === undefined) writeWhole(path, after);
  else writeEdits(path, [{ range: { from: 0, to: before.length }, newText: after }], before);
}

/**
 * The corpora's files and folders as absolute paths, without those that lead out of the root, also by a link. The
 * editor changes every file of a corpus at once, and a cloned nestling.json must not aim that at other folders.
 */
export function editableCorpora(root: string, { corpora }: Config): string[][] {
  return Object.values(corpora).map(({ train, dev, test }) =>
    [...train, ...dev, ...test]
      .map((part) => resolve(root, part))
      .filter((path) => staysWithin(path, root))
      .map((path) => speltAsOnDisk(path, root)),
  );
}

/** Where the disk ignores letter case, a file in two spellings would be read twice, and then edited twice. */
function speltAsOnDisk(path: string, root: string): string {
  const real = join(root, relative(realPathOf(root), realPathOf(path)));
  return real.toLowerCase() === path.toLowerCase() ? real : path;
}

export function readOptionsOf(root: string, config: Config): ReadOptions {
  const entries = config.columns.map(({ files, ...overrides }) => ({
    matches: picomatch(files, { dot: true }),
    overrides,
  }));
  return {
    nesting: config.nesting,
    types: config.types,
    tagNames: commandLine.tagNames ?? config.tagNames,
    columns(path) {
      const name = projectPath(root, path);
      const matching = entries.filter(({ matches }) => matches(name));
      return matching.reduce<ColumnOverrides | undefined>(
        (all, { overrides }) => ({ ...all, ...overrides }),
        undefined,
      );
    },
  };
}
