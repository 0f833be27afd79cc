import { InvalidArgumentError, Option, type Command } from "commander";
import { deviceNames } from "../protocol/devices";
import { headNames, presetNames, type RunRequest } from "../protocol/runs";
import { parseRenamings, parseTypes } from "../protocol/typeLists";
import { acceptScoredOption, formatOption } from "./input";

export interface RunOptions extends Omit<RunRequest, "train" | "supervision"> {
  readonly train?: string[];
  readonly gold?: boolean;
  readonly keepInner?: boolean;
}

/** The options that `train` and `sweep` share. */
export function addRunOptions(command: Command): Command {
  return command
    .option("--train <path...>", "labelled files or folders, in any mix of formats")
    .option("--dev <path...>", "chooses the best epoch (default: a tenth of the training documents)")
    .addOption(
      new Option("--dev-topic <name>", "take the dev set from the training files: this BSNLP topic").conflicts("dev"),
    )
    .option("--test <path...>", "scored at the end, with its nested labels (default: the dev set)")
    .addOption(acceptScoredOption())
    .addOption(formatOption())
    .option("--rename <list>", "rename types on reading, as in PERSON=PER,GPE=LOC", renamings)
    .option("--types <list>", "predict and score only these types; the others are still trained on", parseTypes)
    .addOption(new Option("--preset <name>", "the model and its recipe (default: builtin)").choices(presetNames))
    .option("--encoder <name|dir>", "a Hugging Face model or a folder, in place of the preset's")
    .addOption(new Option("--head <name>", "how spans are scored (default: the preset's)").choices(headNames))
    .addOption(new Option("--gold", "the nested labels are complete: train on all of them").conflicts("keepInner"))
    .option("--keep-inner", "also train on the inner labels that there are, and on the decisions")
    .option("--epochs <n>", "default: the preset's, and more on a small corpus", wholeNumber(1))
    .option("--batch-size <n>", "sentences in a step", wholeNumber(1))
    .option("--top-layers <n>", "train only the encoder's top layers, and cache the rest on disk", wholeNumber(0))
    .option("--seed <n>", "default: 1", wholeNumber(0))
    .addOption(deviceOption())
    .addOption(threadsOption());
}

export function requestOf({ train, gold, keepInner, ...options }: RunOptions, command: Command): RunRequest {
  if (!train) command.error("error: required option '--train <path...>' not specified");
  return { ...options, train, supervision: gold ? "gold" : keepInner ? "keep-inner" : "flat" };
}

export function deviceOption(): Option {
  return new Option("--device <name>", "only auto falls back to the CPU (default: auto)").choices(deviceNames);
}

export function threadsOption(): Option {
  return new Option("--threads <n>", "CPU threads (default: by the number of cores)").argParser(wholeNumber(1));
}

function renamings(text: string): Record<string, string> {
  const names = parseRenamings(text);
  if (!names) throw new InvalidArgumentError("Give it as in PERSON=PER,GPE=LOC.");
  return names;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least}.`);
    return Number(text);
  };
}

export function probability(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!(value >= 0 && value <= 1)) throw new InvalidArgumentError("Give a number from 0 to 1.");
  return value;
}
