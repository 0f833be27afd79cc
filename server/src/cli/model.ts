import { fingerprintOf } from "../corpus/fingerprint";
import type { Candidate } from "../corpus/span";
import { predictAll } from "../prediction/predictAll";
import type { DeviceChoice } from "../protocol/devices";
import type { ModelSource } from "../review/suggester";
import { trainingOf } from "../runs/ranking";

export interface ModelOptions {
  readonly model?: string;
  readonly device?: DeviceChoice;
  readonly threads?: number;
}

/** The model of `--model`, if there is one, once it has read these sentences. */
export async function modelAfterReading(
  sentences: readonly { readonly tokens: readonly string[] }[],
  { model, device = "auto", threads }: ModelOptions,
): Promise<ModelSource | undefined> {
  if (model === undefined) return undefined;
  const distinct = [
    ...new Map(sentences.map(({ tokens }) => [fingerprintOf({ tokens }), { tokens, entities: [] }])).values(),
  ];
  const all = await predictAll(distinct, { modelDirectory: model, device, threads, tell: console.error });
  const bySentence = new Map<string, Candidate[]>(
    distinct.map((sentence, index) => [fingerprintOf(sentence), all[index]!]),
  );
  return { ...trainingOf(model), predictionsFor: (sentence) => bySentence.get(fingerprintOf(sentence)) };
}
