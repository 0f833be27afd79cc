import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors";
import { floats, type Floats } from "../../tensor/values";
import type { TransformerConfig } from "../architecture";
import { WordPieces } from "../encoders/wordPieces";
import { Safetensors } from "../safetensors";
import { unreadable, type TensorFile } from "../tensorFile";
import { FAMILIES, hubConfigSchema, ourNames } from "./families";
import { withHub, type DownloadOptions, type FindFile } from "./hub";
import { cachedFolder } from "./hubCache";
import { tokenizerFormats, tokenizerOptionsSchema, type TokenizerFormat } from "./tokenizerFiles";
import { openTorchFile } from "./torchFile";

const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;
const REPLACE = "Replace the file, or delete its model from the Hugging Face cache so that it is downloaded again.";

/** In the order of preference. Either may be cut into shards, which an index lists. */
const WEIGHTS = ["model.safetensors", "pytorch_model.bin"];
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });

export interface PretrainedEncoder {
  readonly config: TransformerConfig;
  readonly wordPieces: WordPieces;
  /** Changes when one of its files does. */
  readonly identity: string;
  tensor(name: string, shape: readonly number[]): Floats;
}

interface TokenizerPaths {
  readonly format: TokenizerFormat;
  readonly paths: string[];
  readonly options?: string;
}

interface EncoderPaths {
  readonly config: string;
  readonly tokenizer: TokenizerPaths;
  readonly weights: string[];
}

class LackingFile extends UserError {
  constructor(encoder: string, what: string) {
    super(`${encoder} is no encoder: it lacks ${what}.`, "Choose a model that the transformers library saved.");
  }
}

/** Opens an encoder by folder or by hub name, downloading it if need be. A cached one causes no request. */
export async function openEncoder(name: string, options: DownloadOptions = {}): Promise<PretrainedEncoder> {
  const { config, tokenizer, weights } = await pathsOf(name, options);
  const paths = [config, ...tokenizer.paths, ...(tokenizer.options ? [tokenizer.options] : []), ...weights];
  return {
    config: readConfig(config),
    wordPieces: readTokenizer(tokenizer),
    identity: paths.map(stampOf).join(),
    tensor: tensorReader(await Promise.all(weights.map(openWeights))),
  };
}

async function pathsOf(name: string, options: DownloadOptions): Promise<EncoderPaths> {
  if (statSync(name, { throwIfNoEntry: false })?.isDirectory()) return locate(name, within(name));
  if (!HUB_NAME.test(name)) {
    throw new UserError(`Unknown encoder ${name}: it is neither a folder nor a hub name.`, "Check the path.");
  }
  const cached = cachedFolder(name);
  try {
    if (cached) return await locate(name, within(cached));
  } catch (error) {
    if (!(error instanceof LackingFile)) throw error;
  }
  return withHub(name, options, (find) => locate(name, find));
}

function within(folder: string): FindFile {
  return (file) => Promise.resolve(existsSync(join(folder, file)) ? join(folder, file) : undefined);
}

/** The weights come last, so that an encoder of no use is refused before they are downloaded. */
async function locate(name: string, find: FindFile): Promise<EncoderPaths> {
  const config = await find("config.json");
  if (!config) throw new LackingFile(name, "config.json");
  readConfig(config);
  const tokenizer = await locateTokenizer(find);
  if (!tokenizer)
    throw new LackingFile(
      name,
      `a tokenizer (${tokenizerFormats.map(({ files }) => files.join(" with ")).join(", or ")})`,
    );
  const weights = await locateWeights(find);
  if (!weights) throw new LackingFile(name, `weights (${WEIGHTS.join(" or ")}, or all of its shards)`);
  return { config, tokenizer, weights };
}

async function locateTokenizer(find: FindFile): Promise<TokenizerPaths | undefined> {
  for (const format of tokenizerFormats) {
    const paths = await findAll(format.files, find);
    if (!paths) continue;
    const isComplete = format.files.includes("tokenizer.json");
    return { format, paths, options: isComplete ? undefined : await find("tokenizer_config.json") };
  }
}

async function locateWeights(find: FindFile): Promise<string[] | undefined> {
  for (const file of WEIGHTS) {
    const whole = await find(file);
    if (whole) return [whole];
    const index = await find(`${file}.index.json`);
    if (index) return findAll([...new Set(Object.values(readJson(index, indexSchema).weight_map))], find);
  }
}

async function findAll(files: readonly string[], find: FindFile): Promise<string[] | undefined> {
  const paths: string[] = [];
  for (const file of files) {
    const path = await find(file);
    if (!path) return undefined;
    paths.push(path);
  }
  return paths;
}

function readConfig(path: string): TransformerConfig {
  const parsed = hubConfigSchema.safeParse(readJson(path, z.unknown()));
  if (parsed.success) return parsed.data;
  throw new UserError(
    `${path} describes an encoder that is not supported (see its "${parsed.error.issues[0]!.path.join(".")}").`,
    `Choose a ${FAMILIES} model.`,
  );
}

function readTokenizer({ format, paths, options }: TokenizerPaths): WordPieces {
  const chosen = options ? readJson(options, tokenizerOptionsSchema) : {};
  try {
    const contents = paths.map((path) => readFileSync(path));
    return new WordPieces(format.definition(contents, chosen));
  } catch (error) {
    throw unreadable(paths.join(" or "), error, REPLACE);
  }
}

async function openWeights(path: string): Promise<TensorFile> {
  return path.endsWith(".safetensors") ? new Safetensors(path, REPLACE) : openTorchFile(path, REPLACE);
}

function tensorReader(files: readonly TensorFile[]): PretrainedEncoder["tensor"] {
  const places = new Map<string, { file: TensorFile; stored: string; part: number; parts: number }>();
  for (const file of files) {
    for (const stored of file.names) {
      ourNames(stored).forEach((name, part, { length: parts }) => places.set(name, { file, stored, part, parts }));
    }
  }
  return (name, shape) => {
    const { file, stored, part, parts } = places.get(name) ?? { file: files[0]!, stored: name, part: 0, parts: 1 };
    const { data } = file.read(stored, shape.with(0, shape[0]! * parts));
    const size = data.length / parts;
    return floats(parts === 1 ? data : data.slice(part * size, (part + 1) * size), shape);
  };
}

function readJson<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw unreadable(
      path,
      error instanceof z.ZodError ? `see its "${error.issues[0]!.path.join(".")}"` : error,
      REPLACE,
    );
  }
}

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return [realpathSync(path), size, mtimeMs].join(":");
}
