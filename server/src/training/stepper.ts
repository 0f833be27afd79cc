import type { Parameter, Weights } from "../models/pass";
import { TableRows } from "../models/tableRows";
import type { Values } from "../tensor/values";
import type { Coefficients } from "./adamW";

export type RateGroup = "new" | "pretrained";

export const groupOf = ({ source }: Parameter): RateGroup => ("pretrained" in source ? "pretrained" : "new");

/** The names of a parameter's weight and moments, in a graph and in a checkpoint. */
export const slotNames = (name: string): [weight: string, m: string, v: string] => [name, `m:${name}`, `v:${name}`];

export interface Step {
  /** The inputs of each part of the batch. Their gradients add up. */
  readonly parts: readonly Map<string, Values>[];
  readonly lossScale: number;
  readonly coefficients: Readonly<Record<RateGroup, Coefficients<number>>>;
}

/** Holds a model's trained weights and moments. Nothing changes until a step's last part has run, so one can be retried. */
export interface Stepper {
  /** Returns the scaled loss. */
  take(step: Step): Promise<number>;
  /** It is valid until the next step. */
  snapshot(): Promise<Weights>;
  dispose(): Promise<void>;
}

/**
 * The rows of each embedding table that a step uses. The parts' ids are renumbered to match. Only those rows are updated,
 * as in sparse Adam: the others keep their moments and do not decay.
 */
export function useRows(parameters: readonly Parameter[], { parts }: Step): Map<string, TableRows> {
  const tables = new Map<string, TableRows>();
  for (const { name, indexedBy } of parameters) {
    if (!indexedBy) continue;
    const rows = new TableRows();
    for (const feeds of parts) feeds.set(indexedBy, rows.use(feeds.get(indexedBy)!));
    tables.set(name, rows);
  }
  return tables;
}
