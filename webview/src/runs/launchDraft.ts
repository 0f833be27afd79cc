import type { DeviceChoice } from "../../../server/src/protocol/devices";
import type { SchemeName } from "../../../server/src/protocol/report";
import type { HeadName, PresetName } from "../../../server/src/protocol/runs";
import type { Launch, LaunchOptions, PresetChoice } from "../../../server/src/protocol/runsPanel";
import { parseRenamings, parseTypes } from "../../../server/src/protocol/typeLists";

const MOST_SEEDS = 20;
const MOST_EPOCHS = 1000;

/** The launch form as typed. An empty encoder or number of epochs means the preset's. */
export interface LaunchDraft {
  readonly train: readonly string[];
  readonly dev: readonly string[];
  readonly test: readonly string[];
  readonly devTopic: string;
  readonly rename: string;
  readonly types: string;
  readonly preset: PresetName;
  readonly encoder: string;
  readonly head: HeadName;
  readonly scheme: SchemeName | "sweep";
  readonly gamma: string;
  readonly gammas: string;
  readonly keepInner: boolean;
  readonly seeds: string;
  readonly epochs: string;
  readonly device: DeviceChoice;
}

export type DraftProblems = Partial<Record<keyof LaunchDraft, string>>;

export function firstDraft({ corpora, presets: [preset], device }: LaunchOptions): LaunchDraft {
  const { train = [], dev = [], test = [] } = corpora.find(({ train }) => train.length > 0) ?? {};
  const gammas = "0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1";
  return {
    train,
    dev,
    test,
    devTopic: "",
    rename: "",
    types: "",
    ...presetFields(preset!),
    gammas,
    keepInner: false,
    seeds: "1",
    device,
  };
}

/** The fields that choosing a preset resets. */
export function presetFields({
  name,
  head,
  gamma,
}: PresetChoice): Pick<LaunchDraft, "preset" | "encoder" | "head" | "scheme" | "gamma" | "epochs"> {
  const scheme = gamma === 0 ? "full-ignoring" : "sampling";
  return { preset: name, encoder: "", head, scheme, gamma: String(gamma || 0.01), epochs: "" };
}

/** The launch that a draft describes, or what is wrong with each of its fields. */
export function readDraft(typed: LaunchDraft): { launch?: Launch; problems: DraftProblems } {
  // A CRF has no spans inside entities, so the form hides the fields about them.
  const draft: LaunchDraft = typed.head === "crf" ? { ...typed, scheme: "full-ignoring", keepInner: false } : typed;
  const { train, dev, test, preset, head, scheme, device } = draft;
  const problems: DraftProblems = {};
  if (train.length === 0) problems.train = "Tick the files to learn from.";

  const rename = parseRenamings(draft.rename);
  if (!rename && draft.rename.trim() !== "") problems.rename = "Write it as in PERSON=PER, GPE=LOC.";

  const gammas = gammasOf(draft);
  if (scheme === "sweep" && mayHaveDecimalComma(draft.gammas)) {
    problems.gammas = "Write decimals with a point, and put a space between values, as in 0, 0.01, 1.";
  } else if (gammas.length === 0 || !gammas.every((gamma) => gamma >= 0 && gamma <= 1)) {
    if (scheme === "sweep") problems.gammas = "List numbers from 0 to 1, such as 0, 0.01, 0.1, 1.";
    else problems.gamma = "Give a number from 0 to 1, such as 0.01.";
  } else if (new Set(gammas).size < gammas.length) {
    problems.gammas = "List each value once.";
  }

  const seeds = numberIn(draft.seeds);
  if (!isCount(seeds, MOST_SEEDS)) problems.seeds = `Give a whole number from 1 to ${MOST_SEEDS}.`;
  const epochs = draft.epochs.trim() === "" ? undefined : numberIn(draft.epochs);
  if (epochs !== undefined && !isCount(epochs, MOST_EPOCHS))
    problems.epochs = `Give a whole number from 1 to ${MOST_EPOCHS}.`;
  if (Object.keys(problems).length > 0) return { problems };

  const supervision = scheme === "gold" ? "gold" : draft.keepInner ? "keep-inner" : "flat";
  const encoder = draft.encoder.trim() || undefined;
  const types = draft.types.trim() === "" ? undefined : parseTypes(draft.types);
  // The form hides the topic while a dev split is ticked.
  const devTopic = (dev.length === 0 && draft.devTopic.trim()) || undefined;
  const data = { train, dev, test, devTopic, rename, types };
  return { launch: { ...data, preset, encoder, head, gammas, supervision, seeds, epochs, device }, problems };
}

function gammasOf({ scheme, gamma, gammas }: LaunchDraft): number[] {
  if (scheme === "sweep") return (gammas.match(/[^\s,;]+/g) ?? []).map(numberIn);
  return [scheme === "sampling" ? numberIn(gamma) : scheme === "full-ignoring" ? 0 : 1];
}

/** "0,1" is one value in much of the world, and two elsewhere. "0,0.01" can only be two. */
function mayHaveDecimalComma(list: string): boolean {
  return /(?<![\d.]|e-)0,\d+(?![\d.e])/.test(list);
}

function numberIn(text: string): number {
  return text.trim() === "" ? NaN : Number(text);
}

function isCount(value: number, most: number): boolean {
  return Number.isInteger(value) && value >= 1 && value <= most;
}
