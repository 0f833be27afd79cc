import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../base/errors";
import type { Floats } from "../../tensor/values";
import type { TransformerConfig } from "../architecture";
import { readWordPieces, type WordPieces } from "../encoders/wordPieces";
import { Safetensors } from "../safetensors";
import { bertName, hubConfigSchema } from "./families";
import { hubFolder, type DownloadOptions } from "./hub";

const FILES = ["config.json", "tokenizer.json", "model.safetensors"];
const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;
const REPLACE = "Replace the file, or delete its model from the Hugging Face cache so that it is downloaded again.";

export interface PretrainedEncoder {
  readonly config: TransformerConfig;
  readonly wordPieces: WordPieces;
  /** Changes when one of its files does. */
  readonly identity: string;
  tensor(name: string, shape: readonly number[]): Floats;
}

/** Opens an encoder by folder or by hub name, downloading it if need be. */
export async function openEncoder(name: string, options: DownloadOptions = {}): Promise<PretrainedEncoder> {
  const isFolder = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !HUB_NAME.test(name)) {
    throw new UserError(`Unknown encoder ${name}: it is neither a folder nor a hub name.`, "Check the path.");
  }
  const folder = isFolder ? name : await hubFolder(name, FILES, options);
  const missing = FILES.filter((file) => !existsSync(join(folder, file)));
  if (missing.length > 0) {
    throw new UserError(
      `${folder} is no encoder: it lacks ${missing.join(", ")}.`,
      "Choose a folder that the transformers library saved, with its fast tokenizer and safetensors weights.",
    );
  }

  const config = readConfig(join(folder, "config.json"));
  const weights = new Safetensors(join(folder, "model.safetensors"), REPLACE);
  const storedNames = new Map(weights.names.map((stored) => [bertName(stored), stored]));
  return {
    config,
    wordPieces: readWordPieces(join(folder, "tokenizer.json"), REPLACE),
    identity: FILES.map((file) => stampOf(join(folder, file))).join(),
    tensor: (tensor, shape) => weights.read(storedNames.get(tensor) ?? tensor, shape),
  };
}

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return [realpathSync(path), size, mtimeMs].join(":");
}

function readConfig(path: string): TransformerConfig {
  let json: unknown;
  try {
    json = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}.`, REPLACE);
  }
  const parsed = hubConfigSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new UserError(
    `${path} describes an encoder that is not supported (see its "${parsed.error.issues[0]!.path.join(".")}").`,
    "Choose a BERT, DistilBERT, RoBERTa or XLM-RoBERTa model.",
  );
}
