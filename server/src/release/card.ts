/** The README.md of a release: a dataset card, whose header tells Hugging Face `datasets` how to load the folder. */
import { countEach } from "../base/collections";
import { nested, outermost, parentOf } from "../corpus/nesting";
import { widthOf } from "../corpus/span";
import { counted } from "../formats/wording";
import { RELEASE_OPENING } from "../project/releases";
import type { Split } from "../project/splits";
import type { Estimate } from "../protocol/questions";
import type { ReleasedSentence } from "./records";

export type Splits = ReadonlyMap<Split, readonly ReleasedSentence[]>;

export interface Facts {
  readonly name: string;
  readonly estimate: Estimate | null;
  readonly blindAnswers: number;
  /** Who decided, by the log. */
  readonly authors: readonly string[];
  readonly disputed: number;
  readonly unplaced: number;
  readonly discontinuous: number;
}

const HUB_SPLITS = { train: "train", dev: "validation", test: "test" };

const METADATA = [
  "license: unknown",
  "task_categories: [token-classification]",
  "tags: [named-entity-recognition, nested-ner]",
];

function headerOf(splits: Splits, metadata: readonly string[] = METADATA): string {
  const all = [...splits.values()].flat();
  const hasText = all[0]?.tokens !== undefined;
  const hasScores = all.some(({ entities }) => entities.some(({ score }) => score !== undefined));
  const fields = {
    start: "int32",
    end: "int32",
    type: "string",
    text: hasText && "string",
    provenance: "string",
    complete: "bool",
    score: hasScores && "float64",
  };
  const lines = [
    ...metadata,
    "configs:",
    "  - config_name: default",
    "    data_files:",
    ...[...splits.keys()].map((split) => `      - { split: ${HUB_SPLITS[split]}, path: ${split}.jsonl }`),
    "dataset_info:",
    "  features:",
    "    - { name: doc_id, dtype: string }",
    hasText ? "    - { name: tokens, sequence: string }" : "    - { name: checksum, dtype: string }",
    "    - name: entities",
    "      list:",
    ...Object.entries(fields).flatMap(([name, dtype]) => (dtype ? `        - { name: ${name}, dtype: ${dtype} }` : [])),
  ];
  return `---\n${lines.join("\n")}\n---\n`;
}

export function cardOf(splits: Splits, facts: Facts): string {
  const bySplit = (count: (records: readonly ReleasedSentence[]) => number): number[] =>
    [...splits.values()].map(count);
  const breakdown = (title: string, keysIn: (record: ReleasedSentence) => string[]): string => {
    const counts = [...splits.values()].map((records) => countEach(records.flatMap(keysIn)));
    const keys = [...countEach([...splits.values()].flat().flatMap(keysIn))].sort((a, b) => b[1] - a[1]);
    return table(
      [title, ...splits.keys()],
      keys.map(([key]) => [key, ...counts.map((each) => each.get(key) ?? 0)]),
    );
  };
  const holders = (records: readonly ReleasedSentence[]): ReleasedSentence["entities"] =>
    records.flatMap(({ entities }) => outermost(entities)).filter((outer) => widthOf(outer) > 1);
  const hasText = [...splits.values()].flat()[0]?.tokens !== undefined;
  return (
    [
      `${headerOf(splits)}\n# ${plain(facts.name)}`,
      `${RELEASE_OPENING} An entity's \`start\` and \`end\` count tokens, and \`end\` is exclusive.`,
      ...(hasText ? [] : [WITHOUT_TEXT]),
      "## Licence and source",
      "**To be filled in before publishing:** the licence, here and as `license` in this file's header, and the source of the text and of the original labels, with credit to those who made them.",
      "## Size",
      table(
        ["", ...splits.keys()],
        [
          ["Sentences", ...bySplit(({ length }) => length)],
          ["Entities", ...bySplit((records) => records.flatMap(({ entities }) => entities).length)],
          ["Inside another", ...bySplit((records) => records.flatMap(({ entities }) => nested(entities)).length)],
          ["Outer entities of several words", ...bySplit((records) => holders(records).length)],
          ["Of those, complete", ...bySplit((records) => holders(records).filter(({ complete }) => complete).length)],
        ],
      ),
      "An outer entity is `complete` when all that lies inside it has been decided. In any other, a span without a label may still be an entity, so score inner entities on the complete ones only.",
      breakdown("Type", ({ entities }) => entities.map(({ type }) => type)),
      breakdown("Nesting", ({ entities }) =>
        nested(entities).map((inner) => `${inner.type} inside ${parentOf(inner, entities)!.type}`),
      ),
      "## Where the labels come from",
      breakdown("Provenance", ({ entities }) => entities.map(({ provenance }) => provenance)),
      "`original` labels came with the corpus. `read` ones were decided on that very mention, and `bulk` ones on others like it. `predicted` ones are suggestions that nobody has reviewed, and carry a `score`.",
      ...(facts.authors.length > 0
        ? [
            `The decisions were made in Nestling, under ${facts.authors.length > 1 ? "the names" : "the name"} ${facts.authors.map(plain).join(", ")}.`,
          ]
        : []),
      ...(facts.unplaced > 0
        ? [
            `The sentences of ${counted(facts.unplaced, "decision")} have changed since, so a label that they made may count as \`original\`.`,
          ]
        : []),
      ...(facts.disputed > 0
        ? [`${counted(facts.disputed, "disputed label")} had not been settled, and are left out.`]
        : []),
      ...(facts.discontinuous > 0
        ? [
            `${counted(facts.discontinuous, "discontinuous entity", "discontinuous entities")} of the source are left out.`,
          ]
        : []),
      "## Quality of the inner entities",
      quality(facts),
    ].join("\n\n") + "\n"
  );
}

/** The card of a release that has been given its text. All that its author wrote stays, the licence's terms above all. */
export function cardWithText(card: string, splits: Splits): string {
  const [, header, body = ""] = /^\uFEFF?(?:---\n([^]*?)\n---\n)?([^]*)/.exec(card.replaceAll("\r\n", "\n"))!;
  // A top-level key takes with it the lines that are indented or are items of its list.
  const metadata = header?.split(/\n(?=\w)/).filter((entry) => !/^(configs|dataset_info):/.test(entry));
  return (
    headerOf(splits, metadata) +
    body.replace(WITHOUT_TEXT, "The text is from your own copy of the corpus, and keeps that copy's terms.")
  );
}

const WITHOUT_TEXT =
  "This release holds no text, only a checksum of each sentence. Lay it over your own copy of the corpus with `nestling overlay THIS_FOLDER YOUR_FILES --out FOLDER`.";

function quality({ estimate, blindAnswers }: Facts): string {
  if (!estimate) return "It has not been measured.";
  const points = (share: number): string => (100 * share).toFixed(1);
  const rows = Object.entries({ Precision: estimate.precision, Recall: estimate.recall, F1: estimate.f1 });
  return [
    `It is estimated from ${counted(blindAnswers, "outer entity", "outer entities")}, which were drawn at random and annotated with nothing proposed. The estimate covers the splits that they were drawn from, and takes the reviewer's own reading for the truth.`,
    table(
      ["", "Estimate", "95% interval"],
      rows.map(([name, { value, low, high }]) => [name, points(value), `${points(low)} to ${points(high)}`]),
    ),
  ].join("\n\n");
}

function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const line = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell) => (typeof cell === "number" ? cell.toLocaleString("en") : plain(cell))).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** A name or a type stays text: no link, image or tag in it takes effect. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&~|$!#]/g, "\\$&");
}
