import type { Document, Sentence } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import { distinctEntities } from "../../corpus/span";
import { writableType, type Losses } from "../convert/output";
import { layerAll } from "./layers";
import { isDocumentStart } from "./markers";
import type { Labels } from "./notation";
import { tagNotation } from "./tags";
import { USUAL_STYLE } from "./tagStyle";

export interface ColumnStyle {
  readonly scheme: SchemeName;
  readonly layers: "pipes" | "columns";
}

/** Tokens and tags with tabs between, the outer layer first. */
export function writeColumns(documents: readonly Document[], style: ColumnStyle, losses: Losses): string {
  const { labels, depth } = tagAll(
    documents.flatMap(({ sentences }) => sentences),
    style,
    losses,
  );
  const blocks = documents.flatMap(({ sentences }) => [
    ...(documents.length > 1 ? [`-DOCSTART-${"\tO".repeat(depth)}\n\n`] : []),
    ...sentences.map((sentence) => {
      const columns = labels.get(sentence)!;
      const rows = sentence.tokens.map((token, index) => [
        writableToken(token, losses),
        ...columns.map((column) => column[index]),
      ]);
      return `${rows.map((row) => row.join("\t")).join("\n")}\n\n`;
    }),
  ]);
  return blocks.join("");
}

/** The labels of each sentence, which all have `depth` columns. */
export function tagAll(
  sentences: readonly Sentence[],
  { scheme, layers }: ColumnStyle,
  losses: Losses,
  joiner = USUAL_STYLE.joiner,
): { labels: Map<Sentence, Labels>; depth: number } {
  const layered = sentences.map(({ entities }) =>
    layerAll(distinctEntities(entities.map((entity) => ({ ...entity, type: writableType(entity.type, losses) })))),
  );
  const depth = layers === "pipes" ? 1 : layered.flat().reduce((most, { layer }) => Math.max(most, layer + 1), 1);
  const spelling = { scheme, style: { ...USUAL_STYLE, joiner }, blanks: new Array<string>(depth).fill("O") };
  const tagged = sentences.map((sentence, index) => {
    const entities = layered[index]!;
    const labels = tagNotation.encode!(entities, sentence.tokens.length, spelling);
    const merged = scheme === "IO" ? entities.length - tagNotation.decode(labels, spelling).entities.length : 0;
    losses.add("entities merged with a neighbour of their type, which IO cannot keep apart", merged);
    return [sentence, labels] as const;
  });
  return { labels: new Map(tagged), depth };
}

export function writableToken(token: string, losses: Losses): string {
  const spaces = token.startsWith("#") ? /\s/g : /[\t\r\n]|^[ \uFEFF]| $|^$/g;
  const safe = (isDocumentStart(token) ? `_${token}` : token).replace(spaces, "_");
  if (safe !== token) losses.add('tokens respelled with "_", which would have broken their line');
  return safe;
}
