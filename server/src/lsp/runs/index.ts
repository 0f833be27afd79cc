import { readdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Connection } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { Handlers } from "../../protocol/panel";
import { runsRequest, type RunsServerApi } from "../../protocol/runsPanel";
import { reportHtml } from "../../report/page";
import { Reporter, type ReporterTools } from "../../report/reporter";
import { storedProjection } from "../../report/tasks";
import { cancelRun, enqueueRuns } from "../../runs/control";
import { deleteRun, isActive, readRun } from "../../runs/store";
import { predictAll } from "../../prediction/predictAll";
import { answerPanel } from "../panelRequests";
import type { Service } from "../service";
import { requireTrust } from "./conditions";
import { evaluateFile } from "./evaluateFile";
import { inThread } from "./inThread";
import { launchHandlers } from "./launches";
import { RunListing } from "./listing";
import { locate } from "./locate";

/** Answers the runs panel and the training command. */
export function registerRuns(connection: Connection, service: Service): void {
  answerPanel(connection, runsRequest, handlersFor(service));
}

function handlersFor(service: Service): Handlers<RunsServerApi> {
  const tools: ReporterTools = {
    perform: inThread,
    predict(modelDirectory, sentences) {
      requireTrust(service);
      const tell = (notice: string): void => service.host.tell("info", notice);
      return predictAll(sentences, { ...service.settings, modelDirectory, tell });
    },
  };
  const reporter = new Reporter(tools);
  const listing = new RunListing(service);
  return {
    ...launchHandlers(service),
    list: () => listing.list(),
    cancel: ({ directories }) => directories.forEach((directory) => cancelRun(directory)),
    resume({ directories }) {
      requireTrust(service);
      enqueueRuns(directories, service.settings);
    },
    remove: ({ directories }) => remove(directories, service),
    activate: ({ directory }) => service.activateModel(directory),
    report: ({ directories, decoding }) => reporter.report(directories.map(readRun), decoding),
    reportPage: async ({ directories, decoding }) =>
      reportHtml({ ...(await reporter.page(directories.map(readRun))), decoding }, join(__dirname, "webview")),
    projection: ({ directory, compute }) =>
      compute ? reporter.projection(readRun(directory)) : (storedProjection(directory) ?? null),
    locate: (span) => locate(span, service.buffers),
    evaluateFile: (question) => evaluateFile(question, service, tools),
  };
}

/** All of them or none. A sweep's folder goes with its last run. */
async function remove(directories: readonly string[], service: Service): Promise<void> {
  for (const { name, state } of directories.map(readRun)) {
    if (isActive(state)) throw new UserError(`The run ${name} is in progress.`, "Cancel it before you delete it.");
  }
  if (directories.some((directory) => directory === service.activeModel)) await service.activateModel(undefined);
  for (const directory of directories) {
    deleteRun(directory);
    const parent = dirname(directory);
    if (parent.includes(join(".nestling", "runs", "sweep-")) && readdirSync(parent).length === 0) rmdirSync(parent);
  }
}
