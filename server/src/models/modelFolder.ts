import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors";
import { readStored, writeStored } from "../base/storedJson";
import { writeWhole } from "../base/writing";
import { architectureSchema, type Architecture } from "./architecture";
import { readWordPieces } from "./encoders/wordPieces";
import { Model } from "./model";
import type { Weights } from "./pass";
import { Safetensors, writeSafetensors } from "./safetensors";

const VERSION = 1;
const ARCHITECTURE = "model.json";
const WEIGHTS = "model.safetensors";
const TOKENIZER = "tokenizer.json";
const REMEDY = "Restore the file from a copy, or train the model again.";

export interface TrainedModel {
  readonly model: Model;
  readonly weights: Weights;
  readonly fingerprint: string;
}

/** The folder is then self-contained: loading it needs neither the hub nor its cache. */
export function saveModel(folder: string, model: Model, weights: Weights): void {
  writeStored(join(folder, ARCHITECTURE), VERSION, model.architecture, 0);
  if (model.transformer) writeWhole(join(folder, TOKENIZER), model.transformer.wordPieces.definition);
  writeSafetensors(join(folder, WEIGHTS), weights);
}

export function loadModel(folder: string): TrainedModel {
  const { model, file } = openModel(folder, readArchitecture(folder), REMEDY);
  const weights = new Map(model.parameters().map(({ name, shape }) => [name, file.read(name, shape)]));
  return { model, weights, fingerprint: file.metadata.fingerprint! };
}

/** Throws unless all the files of a model are there and sound. */
export function verifyModel(folder: string, remedy: string): void {
  openModel(folder, readStored(join(folder, ARCHITECTURE), VERSION, architectureSchema, remedy), remedy);
}

export function readArchitecture(folder: string): Architecture {
  const missing = [ARCHITECTURE, WEIGHTS].find((file) => !existsSync(join(folder, file)));
  if (missing) {
    throw new UserError(
      `${folder} is no trained model: ${existsSync(folder) ? `it has no ${missing}` : "there is no such folder"}.`,
      "Choose the folder of a run that has trained for at least one epoch, as made by `nestling train --out`.",
    );
  }
  return readStored(join(folder, ARCHITECTURE), VERSION, architectureSchema, REMEDY);
}

function openModel(folder: string, architecture: Architecture, remedy: string): { model: Model; file: Safetensors } {
  const model = new Model(architecture, architecture.transformer && readWordPieces(join(folder, TOKENIZER), remedy));
  return { model, file: new Safetensors(join(folder, WEIGHTS), remedy).verify() };
}
