import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readStored, writeStored } from "../base/storedJson";
import type { Caller } from "../protocol/panel";
import type { DecodingName, ProjectedSpan } from "../protocol/report";
import type { Rule } from "../corpus/rules";
import { decoderOf } from "../runs/ranking";
import { readRunLexicon, readSpanVectors } from "../runs/results";
import { readScored } from "../runs/store";
import { analyse, detail, type AuditedOutput, type ModelOutput } from "./analysis";
import { blindAnswersFor } from "./blindAnswers";
import { project } from "./projection";

const PROJECTION_VERSION = 1;
const PROJECTION_FILE = "projection.json";

const projectionSchema = z.object({
  spans: z.array(
    z.object({ x: z.number(), y: z.number(), text: z.string(), type: z.string().nullable(), within: z.boolean() }),
  ),
});

export interface OutputRequest {
  readonly directory: string;
  readonly decoding: DecodingName;
  readonly audited: readonly AuditedOutput[];
}

/** The report's slow work. It takes and returns plain data, so that a server can hand it to another thread. */
export const reportTasks = {
  analyse: (request: OutputRequest & { readonly rules: readonly Rule[] }) =>
    analyse(readOutput(request), request.rules),
  blindAnswersFor,
  detail: (request: OutputRequest) => detail(readOutput(request)),
  project: ({ directory }: { readonly directory: string }) => storedProjection(directory) ?? projectRun(directory),
};

export const performHere: Caller<typeof reportTasks> = (task, request) =>
  Promise.resolve().then(() => reportTasks[task](request as never) as never);

export function storedProjection(directory: string): ProjectedSpan[] | undefined {
  const path = join(directory, PROJECTION_FILE);
  if (!existsSync(path)) return undefined;
  return readStored(path, PROJECTION_VERSION, projectionSchema, "Delete it, and it is made again.").spans;
}

function projectRun(directory: string): ProjectedSpan[] {
  const spans = project(readSpanVectors(directory));
  try {
    writeStored(join(directory, PROJECTION_FILE), PROJECTION_VERSION, { spans }, 0);
  } catch {
    // A run on a read-only disk is projected again next time.
  }
  return spans;
}

function readOutput({ directory, decoding, audited }: OutputRequest): ModelOutput {
  return {
    decoding,
    audited,
    decode: decoderOf(directory, decoding),
    scored: readScored(directory),
    lexicon: readRunLexicon(directory),
  };
}
