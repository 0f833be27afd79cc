import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { getOrCreate } from "../../base/collections";
import { loadConfig } from "../../config/config";
import { cachedFolder } from "../../models/pretrained/hubCache";
import type { Handlers } from "../../protocol/panel";
import { presetNames, type RunRequest, type RunSettings } from "../../protocol/runs";
import type { Launch, RunsServerApi } from "../../protocol/runsPanel";
import { enqueueRuns } from "../../runs/control";
import { estimateSeconds, measureMachine, proposePreset, type Machine } from "../../runs/forecast";
import { BUILTIN, presets } from "../../runs/presets";
import { resolveSettings } from "../../runs/settings";
import type { Grid } from "../../runs/sweep";
import type { Service } from "../service";
import { requireRoot, requireTrust } from "./conditions";
import { inThread } from "./inThread";
import type { Survey } from "./launchTasks";
import { guessCorpora, languageFolders } from "./nearRoot";

export function launchHandlers(
  service: Service,
): Handlers<Pick<RunsServerApi, "launchOptions" | "plan" | "profile" | "launch">> {
  // A form asks for a plan at every key, so the files are read once for each time that it opens.
  const surveys = new Map<string, Promise<Survey>>();
  // The machine is measured as often, since its load and the settings change.
  let measuring: Promise<Machine> | undefined;
  return {
    launchOptions() {
      requireTrust(service);
      const root = requireRoot(service);
      surveys.clear();
      measuring = undefined;
      const corpora = Object.entries(loadConfig(root, service.buffers).corpora).map(([name, splits]) => ({
        name,
        ...splits,
      }));
      return {
        corpora: corpora.length > 0 ? corpora : guessCorpora(root),
        folders: corpora.length > 0 ? [] : languageFolders(root),
        presets: presetNames.map((name) => {
          const { description, encoder, head, gamma } = presets[name];
          return { name, description, encoder, head, gamma };
        }),
        device: service.settings.device,
      };
    },

    async plan(launch) {
      const { request, grid } = interpret(launch, service);
      const { train, dev, test, format, devTopic, rename, types } = request;
      const files = { train, dev, test, format, devTopic, rename, types };
      const key = JSON.stringify(files);
      const corpus = await getOrCreate(surveys, key, () => inThread("survey", files)).catch((error: unknown) => {
        surveys.delete(key);
        throw error;
      });
      const settings = resolveSettings(request, corpus.sentences);
      const machine = await (measuring ??= measureMachine(service.settings));
      const runs = grid.gammas.length * grid.seeds;
      const readsOnlyEnglish = [presets.quick.encoder, presets.paper.encoder].includes(settings.encoder);
      const misfit =
        "This encoder knows only English, which the corpus does not seem to be. Try the preset multilingual.";
      return {
        runs,
        sentences: corpus.sentences,
        epochs: settings.epochs,
        seconds: estimateSeconds(settings, corpus, machine, runs),
        downloadBytes: downloadBytes(settings),
        suitedPreset: proposePreset(corpus, machine),
        notes: [...(readsOnlyEnglish && !corpus.isEnglish ? [misfit] : []), ...corpus.notices],
      };
    },

    profile({ paths }) {
      const root = requireRoot(service);
      return inThread("profile", { root, paths: paths.map((path) => resolve(root, path)) });
    },

    async launch(launch) {
      requireTrust(service);
      const directories = await inThread("createRuns", { root: requireRoot(service), ...interpret(launch, service) });
      enqueueRuns(directories, service.settings);
      return { directories };
    },
  };
}

/** Makes the paths absolute, since the server's working folder is not the project's. */
function interpret({ gammas, seeds = 1, ...launch }: Launch, service: Service): { request: RunRequest; grid: Grid } {
  const root = requireRoot(service);
  const { device, threads } = service.settings;
  const absolute = (paths: readonly string[] = []): string[] => paths.map((path) => resolve(root, path));
  const { encoder, preset = "builtin", supervision } = launch;
  const request = {
    device,
    threads,
    ...launch,
    train: absolute(launch.train),
    dev: absolute(launch.dev),
    test: absolute(launch.test),
    encoder: encoder && encoder !== BUILTIN && existsSync(join(root, encoder)) ? join(root, encoder) : encoder,
  };
  return { request, grid: { gammas: gammas ?? [supervision === "gold" ? 1 : presets[preset].gamma], seeds } };
}

function downloadBytes({ encoder }: RunSettings): number | undefined {
  if (existsSync(encoder) || cachedFolder(encoder)) return 0;
  return Object.values(presets).find((preset) => preset.encoder === encoder)?.downloadBytes;
}
