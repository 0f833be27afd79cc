import { window, type QuickPickItem } from "vscode";
import type { CorpusChoice, Launch, PresetChoice } from "../../../server/src/protocol/runsPanel";
import { downloadSize, duration } from "../../../server/src/protocol/runsPanelText";
import type { RunsServer } from "./panel";
import { pickPaths } from "./pickPaths";

const TITLE = "Train nested-from-flat";

/** Files, then a preset. Undefined when the user backs out. */
export async function askForLaunch(server: RunsServer): Promise<Launch | undefined> {
  const { corpora, presets } = await server("launchOptions", {});
  const launch = await askForFiles(corpora.filter(({ train }) => train.length > 0));
  if (!launch) return undefined;

  // The list shows as busy while the corpus is read and the machine is timed.
  const items = Promise.all(presets.map((preset) => presetItem(server, launch, preset))).then((all) =>
    all.sort((a, b) => Number(b.isProposed) - Number(a.isProposed)),
  );
  const placeHolder = "Choose a preset";
  return (await window.showQuickPick(items, { title: `${TITLE} (2/2)`, placeHolder }))?.launch;
}

async function askForFiles(corpora: readonly CorpusChoice[]): Promise<Launch | undefined> {
  const title = `${TITLE} (1/2)`;
  if (corpora.length > 0) {
    const other: CorpusItem = { label: "Other files…" };
    const placeHolder = "Choose a corpus";
    const choice = await window.showQuickPick([...corpora.map(corpusItem), other], { title, placeHolder });
    if (choice !== other) return choice?.splits;
  }
  const train = await pickPaths(`${title}: files to learn from`);
  return train.length > 0 ? { train } : undefined;
}

interface CorpusItem extends QuickPickItem {
  readonly splits?: Launch;
}

function corpusItem({ name, ...splits }: CorpusChoice): CorpusItem {
  const parts = Object.entries(splits).filter(([, paths]) => paths.length > 0);
  return { label: name, detail: parts.map(([split, paths]) => `${split}: ${paths.join(", ")}`).join("  ·  "), splits };
}

async function presetItem(
  server: RunsServer,
  files: Launch,
  { name, description }: PresetChoice,
): Promise<QuickPickItem & { launch: Launch; isProposed: boolean }> {
  const launch = { ...files, preset: name };
  const { seconds, downloadBytes, suitedPreset } = await server("plan", launch);
  const cost = `about ${duration(seconds)}, ${downloadSize(downloadBytes)}`;
  const isProposed = name === suitedPreset;
  const advice = isProposed ? " · proposed for this corpus and machine" : "";
  return { label: name, description: cost + advice, detail: description, launch, isProposed };
}
