import { z } from "zod";
import { schemeNames } from "../corpus/schemes";
import { ruleSchema } from "../corpus/rules";
import { isEncoding } from "../formats/encoding";

export const CONFIG_VERSION = 1;

const paths = (description: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).default([]).describe(`${description} Files or folders, relative to this file.`);
const encoding = z.string().refine(isEncoding, "This encoding is not known");
const column = z.int().min(1).max(100);

const corpusSchema = z.strictObject({
  train: paths("What models learn from."),
  dev: paths("What chooses the best epoch."),
  test: paths("What the final scores are measured on."),
});

const columnsSchema = z.strictObject({
  files: z.string().min(1).max(500).describe('A glob relative to this file, such as "data/*.tsv".'),
  separator: z.enum(["tab", "space", "comma", "semicolon"]).optional().describe("What stands between columns."),
  token: column.optional().describe("The column of the tokens, counting from 1."),
  tags: z.array(column).min(1).optional().describe("The columns of the entity tags, one for each layer."),
  scheme: z.enum(schemeNames).optional().describe("The tag scheme."),
  order: z.enum(["outer-first", "inner-first"]).optional().describe("Which entities the first layer holds."),
});

/** The source of syntaxes/nestling.schema.json, which a test keeps in step. */
export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(CONFIG_VERSION).default(CONFIG_VERSION).describe("The version of this file's format."),
    corpora: z.record(z.string(), corpusSchema).default({}).describe("Corpora by name, with their splits."),
    columns: z
      .array(columnsSchema)
      .default([])
      .describe("The layout of column files, where what is detected is wrong. A later entry overrides an earlier."),
    encoding: z
      .union([encoding, z.record(z.string(), encoding)])
      .optional()
      .describe(
        'Of files without a byte-order mark, such as "windows-1252": one name, or names by glob. The default is UTF-8.',
      ),
    tagNames: z
      .union([z.array(z.string().min(1)), z.record(z.string(), z.string().min(1))])
      .optional()
      .describe("What numbers mean where JSON has them for tags or types: a list from 0, or names by number."),
    nesting: z
      .enum(["pipes", "column", "decisions"])
      .optional()
      .describe(
        "Where an accepted inner entity goes in a column file: B-ORG|B-LOC, another column, or the decisions file.",
      ),
    types: z.array(z.string().min(1)).optional().describe("The allowed entity types. Any other gets a warning."),
    rules: z.array(ruleSchema).default([]).describe("Guidelines that drop or retype suggested nestings."),
    annotators: z
      .array(z.string().min(1))
      .default([])
      .describe("Who shares the review, each by git's user.name. Everybody gets different questions."),
    overlap: z
      .number()
      .min(0)
      .max(1)
      .default(0.1)
      .describe("The share of the questions that go to two annotators as blind cards, to measure agreement."),
    model: z.string().min(1).optional().describe("The folder of the active model, relative to this file."),
  })
  .meta({ title: "Nestling project", allowComments: true, allowTrailingCommas: true });

export type Config = z.infer<typeof configSchema>;
