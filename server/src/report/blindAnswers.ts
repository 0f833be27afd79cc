import { existsSync } from "node:fs";
import { mean } from "simple-statistics";
import { entityOf } from "../decisions/settle";
import type { Entity } from "../corpus/span";
import { UserError } from "../base/errors";
import type { FormatName } from "../formats/annotatedFile";
import { readLabels } from "../project/read";
import { FEWEST_AUDITED } from "../protocol/report";
import type { RunSettings } from "../protocol/runs";
import { renamed } from "../runs/tagset";

/** An outer entity that was drawn at random, with all that a blind answer found inside it. */
export interface BlindAnswer {
  readonly tokens: readonly string[];
  readonly outer: Entity;
  readonly inner: readonly Entity[];
  /** How many mentions it stands for, relative to the others. */
  readonly weight: number;
  readonly isHeldOut: boolean;
}

/** Those that can judge a run: from its scored split or, where that has too few, also from training files whose answers it never saw. */
export function blindAnswersFor({ settings }: { readonly settings: RunSettings }): BlindAnswer[] {
  const heldOut = answersIn(settings.test.length > 0 ? settings.test : settings.dev, settings, true);
  return heldOut.length >= FEWEST_AUDITED ? heldOut : [...heldOut, ...answersIn(settings.train, settings, false)];
}

function answersIn(
  paths: readonly string[],
  { format, rename, types, supervision }: RunSettings,
  isHeldOut: boolean,
): BlindAnswer[] {
  const present = paths.filter((path) => existsSync(path));
  const files = present.flatMap((path) => {
    try {
      return readLabels([path], { format: format as FormatName | undefined }).files;
    } catch (error) {
      // The run may have read it with an option, such as --encoding, that its project does not state.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  const answers = files.flatMap(({ labels, split }) =>
    labels.decidedSentences.flatMap(({ labels: { tokens, decisions } }) =>
      decisions.flatMap(({ blind, inner = [], ...outer }) => {
        const isAudit = blind !== undefined && blind.stood === undefined;
        if (!isAudit && (blind?.chance === undefined || (!isHeldOut && supervision !== "flat"))) return [];
        const weight = isAudit || split !== "train" ? undefined : 1 / blind.chance!;
        const wanted = renamed(inner, rename).filter(({ type }) => types?.includes(type) ?? true);
        return [{ tokens, outer: entityOf(outer), inner: wanted, weight, isHeldOut }];
      }),
    ),
  );
  const weights = answers.flatMap(({ weight }) => weight ?? []);
  return answers.map(({ weight, ...answer }) => ({
    ...answer,
    weight: weight === undefined ? 1 : weight / mean(weights),
  }));
}
