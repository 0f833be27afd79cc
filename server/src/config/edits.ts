/** Changes to the text of nestling.json that touch only the lines concerned. */
import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, getNodeValue, parseTree, visit, type Node } from "jsonc-parser";
import type { Rule } from "../corpus/rules";
import type { TextEdit } from "../formats/annotatedFile";
import { insertion } from "../formats/text";
import { CONFIG_VERSION } from "./schema";

/** Those that go with renaming a type: its `types` and its `rules`. */
export function renameTypeInConfig(text: string, from: string, to: string): TextEdit[] {
  const edits: TextEdit[] = [];
  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, pathOf) {
      const [key, , field] = pathOf();
      if (value !== from || (key !== "types" && (key !== "rules" || field === "action"))) return;
      edits.push({ range: { from: offset, to: offset + length }, newText: JSON.stringify(to) });
    },
  });
  return edits;
}

/** Puts it first, so that it wins over older rules. */
export function addRuleToConfig(text: string, rule: Rule): TextEdit[] {
  const fields = Object.entries(rule).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  const json = `{ ${fields.join(", ")} }`;
  const root = parseTree(text);
  if (!root) return [insertion(text.length, `{\n  "version": ${CONFIG_VERSION},\n  "rules": [${json}]\n}\n`)];
  const rules = findNodeAtLocation(root, ["rules"]);
  const [list, item] = rules ? [rules, json] : [root, `"rules": [${json}]`];
  const neighbour = rules ? list.children![0] : list.children!.at(-1);
  if (!neighbour) return [insertion(list.offset + 1, item)];
  if (rules && isRule(neighbour, rule)) return [];
  const gap = /\r?\n[ \t]*$/.exec(text.slice(list.offset, neighbour.offset))?.[0] ?? " ";
  return [insertion(neighbour.offset, `${item},${gap}`)];
}

export function removeRuleFromConfig(text: string, rule: Rule): TextEdit[] {
  const root = parseTree(text);
  const rules = (root && findNodeAtLocation(root, ["rules"])?.children) ?? [];
  const index = rules.findIndex((node) => isRule(node, rule));
  const [previous, node, next] = [rules[index - 1], rules[index], rules[index + 1]];
  if (!node) return [];
  const endOf = ({ offset, length }: Node): number => offset + length;
  const comma = /^\s*,\s*/.exec(text.slice(endOf(node)))?.[0].length ?? 0;
  const from = !next && previous && comma === 0 ? text.lastIndexOf(",", node.offset) : node.offset;
  return [{ range: { from, to: endOf(node) + comma }, newText: "" }];
}

function isRule(node: Node, rule: Rule): boolean {
  return isDeepStrictEqual({ ...(getNodeValue(node) as object) }, rule);
}
