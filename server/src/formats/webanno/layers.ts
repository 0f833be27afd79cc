/** A column of WebAnno TSV 3 that holds the types of a layer of spans. */
export interface TypeColumn {
  readonly column: number;
  /** The last part of the layer's name, which serves as the type of a span without a value. */
  readonly layer: string;
  readonly isCustom: boolean;
}

const FIRST_LAYER_COLUMN = 3;

/** Of the named entity layer and of each custom one, counted through the layers that the header declares. */
export function typeColumnsIn(comments: readonly string[], hasValues: (column: number) => boolean): TypeColumn[] {
  let next = FIRST_LAYER_COLUMN;
  return comments.flatMap((comment) => {
    const [name, ...features] = /^#T_SP=(.*)/.exec(comment)?.[1]!.trim().replace(/\|$/, "").split("|") ?? [];
    if (name === undefined) return [];
    const first = next;
    next += Math.max(1, features.length);
    const isCustom = /^(?:webanno\.)?custom\./.test(name);
    if (!isCustom && !/entit/i.test(name)) return [];

    const rank = (feature: string): number =>
      /^(?:value|label)$/i.test(feature) ? 0 : /type|kind|class|categ|tag/i.test(feature) ? 1 : 2;
    // A link takes two columns: its role and its target.
    const isLink = (index: number): boolean => [index, index - 1].some((at) => features[at]?.startsWith("ROLE_"));
    const [best] = [...features.keys()]
      .filter((index) => !isLink(index) && features[index] !== "identifier" && hasValues(first + index))
      .sort((a, b) => rank(features[a]!) - rank(features[b]!));
    return {
      column: first + (best ?? Math.max(0, features.indexOf("value"))),
      layer: name.split(".").at(-1)!,
      isCustom,
    };
  });
}
