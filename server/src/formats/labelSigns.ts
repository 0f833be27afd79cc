interface Sign {
  readonly sign: RegExp;
  /** This must occur too. */
  readonly among?: RegExp;
  /** Nothing but a label looks like it. Other signs count only if they occur twice. */
  readonly isSure?: boolean;
}

const TYPE = "(?:PER|LOC|ORG|GPE|MISC)[A-Z]*";
const heading = (names: string): string => String.raw`(?<![^\t,;"])(?:${names})(?![^\t,;"\r\n])`;
const headerWith = (...columns: string[]): RegExp =>
  new RegExp(String.raw`^(?![[{])${columns.map((names) => `(?=.*${heading(names)})`).join("")}.*[\t,;].*`, "gi");

/** What labels look like in layouts that are not read. */
const SIGNS: readonly Sign[] = [
  {
    sign: /(?<![\p{L}\p{N}-])[BI][-_]\p{L}{2}[\p{L}_.-]*/gu,
    among: /(?:^|[\t,;|/"']| (?=O(?:$| O)))\s?O(?!":)(?=$|[\s,;|"'\]])/gm,
  },
  // Spans as JSON, Python and XML write them, also inside a table's cell.
  {
    sign: /\b(?:start|begin)\w*(?:["']+: ?|=")\d+[^{}<>]{0,200}?\bend\w*(?:["']+: ?|=")\d+/gi,
    among: /\b(?:labels?|(?:entity_)?type|tag|category)(?:["']+:|=")/gi,
    isSure: true,
  },
  { sign: /[[(]\d+, ?\d+, ?["']+\p{Lu}[^"'\n]+["']+[\])]/gu, isSure: true },
  { sign: headerWith(String.raw`(?:start|begin)\w*`, String.raw`end\w*`, "label|tag|entity\\w*"), isSure: true },
  // A table of counts has these headings too, and no row with two cells of words.
  {
    sign: headerWith("text|sentence", "entities|ner|spans|mentions|annotations"),
    among: /\n.*\p{L}.*[\t,;].*\p{L}/gu,
    isSure: true,
  },
  {
    sign: new RegExp(
      String.raw`\b\d+[\t,;]\d+[\t,;]${TYPE}\b|\[${TYPE}[ :][^\]\n]{1,200}\]|<${TYPE}>(?=[^<>\n]{1,200}</)|</${TYPE}>`,
      "g",
    ),
  },
  { sign: /^\d+,\d+(?:,\d+,\d+)? \p{L}[^\s|]*(?=\||\s*$)/gmu },
  { sign: /<(?:ENAMEX|NE|entity|cons|category|PER|LOC|ORG)\b[^<>]*>(?=[^]{0,500}?<\/)/gi },
  { sign: /(?<!\w)\[[^[\]\n]{1,200}\](?:\(\w+\)|\{"entity")/g },
  // Words with numbers for tags, most of them 0.
  { sign: /(?<=^\p{Lu}\S*[\t ])[1-9]\d?$/gmu, among: /^\p{Ll}+[\t ]0\r?\n\S+[\t ]0$/gmu },
  { sign: /^T\d+\t\S+ \d+ \d+/gm },
  { sign: /(?<=[\t|])(?:NER?|name|entity)=[^\s|]+/gi, among: /^\d+\t/gm },
];

/** The first thing in a text that looks like a label. */
export function labelSignIn(text: string): RegExpExecArray | undefined {
  for (const { sign, among = sign, isSure } of SIGNS) {
    const found = [...text.matchAll(sign)];
    const needed = isSure ? 1 : 2;
    if (found.length >= needed && (text.match(among)?.length ?? 0) >= needed) return found[0];
  }
  return undefined;
}
