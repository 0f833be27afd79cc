import { refuseDepth } from "../limits";
import type { Layered, Notation } from "./notation";

/** WebAnno TSV 3: `ORG[1]|LOC[2]`, where a number ties the tokens of one entity together. */
export const webAnnoNotation: Notation = {
  name: "WebAnno labels",
  accepts: () => true,
  decode(labels) {
    const entities = new Map<string, Layered>();
    labels[0]!.forEach((label, tokenIndex) => {
      const parts = label === "_" || label === "" ? [] : label.split(/(?<!\\)\|/);
      refuseDepth(parts.length);
      parts.forEach((part, layer) => {
        const number = /\[\d+\]$/.exec(part);
        const name = part.slice(0, number?.index);
        if (name === "*" || name === "") return;
        const key = number?.[0] ?? `${tokenIndex}:${layer}`;
        const begun = entities.get(key) ?? { start: tokenIndex, type: unescapeWebAnno(name), layer };
        entities.set(key, { ...begun, end: tokenIndex + 1 });
      });
    });
    return { entities: [...entities.values()], faults: [] };
  },
};

export function unescapeWebAnno(text: string): string {
  return text.replace(/\\(.)/g, "$1");
}

/** The column of the named entity layer's value, counted through the layers that the header declares. */
export function webAnnoColumn(comments: readonly string[]): number | undefined {
  let column = 3;
  for (const comment of comments) {
    const [layer, ...features] = /^#T_SP=(.*)/.exec(comment)?.[1]!.split("|") ?? [];
    if (layer === undefined) continue;
    if (/entit/i.test(layer)) return column + Math.max(0, features.indexOf("value"));
    column += Math.max(1, features.length);
  }
  return undefined;
}
