import type { Document } from "../../corpus/document";
import type { SchemeName } from "../../corpus/schemes";
import { distinctEntities } from "../../corpus/span";
import { writableType, type Losses } from "../convert/output";
import { layerAll } from "./layers";
import { isDocumentStart } from "./sample";
import { tagNotation } from "./tags";

export interface ColumnStyle {
  readonly scheme: SchemeName;
  readonly layers: "pipes" | "columns";
}

/** Tokens and tags with tabs between, the outer layer first. */
export function writeColumns(documents: readonly Document[], { scheme, layers }: ColumnStyle, losses: Losses): string {
  const layered = documents.map(({ sentences }) =>
    sentences.map(({ tokens, entities }) => ({
      tokens,
      entities: layerAll(
        distinctEntities(entities.map((entity) => ({ ...entity, type: writableType(entity.type, losses) }))),
      ),
    })),
  );
  const all = layered.flat().flatMap((sentence) => sentence.entities);
  const depth = layers === "pipes" ? 1 : all.reduce((most, { layer }) => Math.max(most, layer + 1), 1);
  const spelling = { scheme, style: "prefixed", blanks: new Array<string>(depth).fill("O") } as const;

  const blocks = layered.flatMap((sentences) => [
    ...(documents.length > 1 ? [`${["-DOCSTART-", ...spelling.blanks].join("\t")}\n\n`] : []),
    ...sentences.map(({ tokens, entities }) => {
      const labels = tagNotation.encode!(entities, tokens.length, spelling);
      const merged = scheme === "IO" ? entities.length - tagNotation.decode(labels, spelling).entities.length : 0;
      losses.add("entities merged with a neighbour of their type, which IO cannot keep apart", merged);
      const rows = tokens.map((token, index) => [
        writableToken(token, losses),
        ...labels.map((column) => column[index]),
      ]);
      return `${rows.map((row) => row.join("\t")).join("\n")}\n\n`;
    }),
  ]);
  return blocks.join("");
}

function writableToken(token: string, losses: Losses): string {
  const spaces = token.startsWith("#") ? /\s/g : /[\t\r\n]|^[ \uFEFF]| $|^$/g;
  const safe = (isDocumentStart(token) ? `_${token}` : token).replace(spaces, "_");
  if (safe !== token) losses.add('tokens respelled with "_", which would have broken their line');
  return safe;
}
