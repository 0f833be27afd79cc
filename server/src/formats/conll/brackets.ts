import { compareEntities } from "../../corpus/span";
import { refuseDepth } from "../limits";
import type { Fault, Labels, Layered, Notation } from "./notation";

/** CoNLL-2012: `(ORG*`, `*`, `*)` and `(GPE)`. */
export const bracketNotation: Notation = {
  name: "brackets",
  accepts: (label) => /^(?:\([^\s()*|]+)*\*?\)*$/.test(label) || label === "-",
  decode: (labels) =>
    decodeBrackets(labels, (label) => [
      ...Array.from(label.matchAll(/\(([^()*]+)/g), (match) => ({ key: "", type: match[1]! })),
      ...Array.from(label.matchAll(/\)/g), () => ({ key: "" })),
    ]),
  encode(entities, tokenCount) {
    const opening = new Array<string>(tokenCount).fill("");
    const closing = new Array<string>(tokenCount).fill("");
    for (const entity of entities.toSorted((a, b) => a.layer - b.layer || compareEntities(a, b))) {
      opening[entity.start] += `(${entity.type}`;
      closing[entity.end - 1] += ")";
    }
    return [opening.map((open, index) => `${open}${open && closing[index] ? "" : "*"}${closing[index]}`)];
  },
};

/** GUM and CorefUD, in MISC: `Entity=(org-1(place-2)` closed by `org-1)`, or `Entity=(e1-org-2` closed by `e1)`. */
export const entityBracketNotation: Notation = {
  name: "entity brackets",
  accepts: () => true,
  decode: (labels) =>
    decodeBrackets(labels, (label) =>
      [...label.matchAll(/(\(?)([^()]+)(\)?)/g)].flatMap(([, opens, name, closes]) => {
        const [first = "", second = ""] = name!.split("-");
        const [key, type] = /\d/.test(first) ? [first, second] : [second, first];
        return [...(opens ? [{ key, type: type || "entity" }] : []), ...(closes ? [{ key }] : [])];
      }),
    ),
};

/** A bracket with a type opens. One without closes the latest that has its key. */
interface Bracket {
  readonly key: string;
  readonly type?: string;
}

function decodeBrackets(labels: Labels, bracketsIn: (label: string) => Bracket[]): ReturnType<Notation["decode"]> {
  const entities: Layered[] = [];
  const faults: Fault[] = [];
  const open: { key: string; type: string; start: number; layer: number }[] = [];
  const report = (tokenIndex: number, message: string, repairs: string[]): void =>
    void faults.push({ column: 0, tokenIndex, code: "unbalanced-bracket", message, repairs });

  labels[0]!.forEach((label, tokenIndex) => {
    for (const { key, type } of bracketsIn(label)) {
      if (type !== undefined) {
        refuseDepth(open.push({ key, type, start: tokenIndex, layer: open.length }));
        continue;
      }
      const index = open.findLastIndex((bracket) => bracket.key === key);
      const [opened] = index < 0 ? [] : open.splice(index, 1);
      if (opened) entities.push({ start: opened.start, end: tokenIndex + 1, type: opened.type, layer: opened.layer });
      else report(tokenIndex, "This bracket closes no entity.", key ? [] : [label.slice(0, -1) || "*"]);
    }
  });
  for (const { key, type, start } of open) {
    report(start, `This ${type} is never closed, so it is left out.`, key ? [] : [`${labels[0]![start]})`]);
  }
  return { entities, faults };
}
