import { dirname, join, resolve } from "node:path";
import type { Fix } from "../annotatedFile";
import type { FileSource } from "../files";
import { editLines, insertion, lineEndOf, linesOf, type Line } from "../text";

export interface ConfigurationFile {
  readonly path: string;
  readonly text: string;
}

/** What annotation.conf and visual.conf say about entities. */
export interface BratConfiguration {
  readonly annotationConf: ConfigurationFile | undefined;
  readonly visualConf: ConfigurationFile | undefined;
  readonly entityTypes: ReadonlyMap<string, { readonly colour?: string }>;
  readonly eventTypes: ReadonlySet<string>;
  readonly overlapRules: readonly OverlapRule[];
}

export type Overlap = "contain" | "equal" | "cross";

interface OverlapRule {
  readonly inner: readonly string[];
  readonly outer: readonly string[];
  readonly kinds: readonly string[];
  readonly isDeprecated: boolean;
}

export function readConfiguration(annotationPath: string, files: FileSource): BratConfiguration {
  const folder = resolve(dirname(annotationPath));
  const annotationConf = nearest("annotation.conf", folder, files);
  const visualConf = nearest("visual.conf", folder, files);
  const colours = new Map(
    entriesIn(visualConf, "drawing").map((entry) => [firstWord(entry), /bgColor:\s*(#?\w+)/.exec(entry)?.[1]]),
  );
  const typesIn = (section: string): string[] =>
    entriesIn(annotationConf, section)
      .map(firstWord)
      .filter((type) => !type.startsWith("!"));
  return {
    annotationConf,
    visualConf,
    entityTypes: new Map(
      typesIn("entities").map((type) => [type, { colour: colours.get(type) ?? colours.get("SPAN_DEFAULT") }]),
    ),
    eventTypes: new Set(typesIn("events")),
    overlapRules: entriesIn(annotationConf, "relations").flatMap(parseOverlapRule),
  };
}

function nearest(name: string, folder: string, files: FileSource): ConfigurationFile | undefined {
  const path = join(folder, name);
  const source = files.read(path);
  if (source) return { path, text: source.text };
  return dirname(folder) === folder ? undefined : nearest(name, dirname(folder), files);
}

/** A section's heading and the lines under it that say something. */
export function sectionOf(text: string, section: string): Line[] {
  const lines: Line[] = [];
  let current = "";
  for (const line of linesOf(text)) {
    const content = line.text.trim();
    current = /^\[(.*)\]$/.exec(content)?.[1]!.replace("spans", "entities") ?? current;
    if (current === section && !/^(?:#|-*$)/.test(content)) lines.push(line);
  }
  return lines;
}

/** With macros expanded. */
function entriesIn(file: ConfigurationFile | undefined, section: string): string[] {
  const macros = new Map<string, string>();
  return sectionOf(file?.text ?? "", section).flatMap(({ text }) => {
    const [, macro, definition] = /^(<[\w-]+>)\s*=\s*(.*)$/.exec(text.trim()) ?? [];
    const expanded = (definition ?? text.trim()).replace(/<[\w-]+>/g, (name) => macros.get(name) ?? name);
    // The length is capped because macros that use each other can double it on every line.
    if (macro) macros.set(macro, expanded.slice(0, 10_000));
    return macro || expanded.startsWith("[") ? [] : expanded;
  });
}

export function firstWord(entry: string): string {
  return entry.split(/\s/, 1)[0]!;
}

function parseOverlapRule(entry: string): OverlapRule[] {
  const isDeprecated = firstWord(entry) === "ENTITY-NESTING";
  if (!isDeprecated && firstWord(entry) !== "<OVERLAP>") return [];
  const valuesOf = (role: string): string[] => new RegExp(`${role}:\\s*([^\\s,]+)`).exec(entry)?.[1]!.split("|") ?? [];
  const kinds = isDeprecated ? ["contain"] : valuesOf("<OVL-TYPE>");
  return kinds.length > 0 ? [{ inner: valuesOf("Arg1"), outer: valuesOf("Arg2"), kinds, isDeprecated }] : [];
}

export function allows({ overlapRules }: BratConfiguration, overlap: Overlap, inner: string, outer: string): boolean {
  const covers = (names: readonly string[], name: string): boolean =>
    names.includes(name) || names.includes("<ANY>") || names.includes("<ENTITY>");
  const matching = overlapRules.filter(
    (rule) =>
      (covers(rule.inner, inner) && covers(rule.outer, outer)) ||
      ((overlap !== "contain" || rule.kinds.includes("<ANY>")) &&
        covers(rule.inner, outer) &&
        covers(rule.outer, inner)),
  );
  const current = matching.filter((rule) => !rule.isDeprecated);
  return (current.length > 0 ? current : matching).some((rule) => covers(rule.kinds, overlap));
}

export function allowOverlap(file: ConfigurationFile, overlap: Overlap, inner: string, outer: string): Fix {
  const words = { contain: "inside", equal: "on the same span as", cross: "to cross" }[overlap];
  const rule = `<OVERLAP>\tArg1:${inner}, Arg2:${outer}, <OVL-TYPE>:${overlap}`;
  return addEntry(`Allow ${inner} ${words} ${outer} in annotation.conf`, file, "relations", rule);
}

export function declareType(file: ConfigurationFile, type: string): Fix {
  return addEntry(`Declare ${type} in annotation.conf`, file, "entities", type);
}

function addEntry(title: string, { path, text }: ConfigurationFile, section: string, entry: string): Fix {
  const last = sectionOf(text, section).at(-1);
  const edits = last ? [insertion(last.to, lineEndOf(text) + entry)] : editLines(text, [], [`[${section}]`, entry]);
  return { title, path, edits };
}
