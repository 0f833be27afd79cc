import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { runsRequest } from "../../../server/src/protocol/runsPanel";
import { isUnderWay } from "../../../server/src/protocol/runsPanelText";
import { cliPath } from "../../support/cli";

export const patiently = { timeout: 150_000, interval: 200 };

/** The built server, asked as the runs panel asks it. */
export async function panelOn(folder: string, { trusted = true } = {}) {
  const server = spawn(process.execPath, [cliPath, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
    initializationOptions: { trusted, settings: { device: "cpu", threads: 1 } },
  });
  await connection.sendNotification("initialized", {});

  const ask = (method, params = {}) => connection.sendRequest(runsRequest(method), params);
  const runs = async () => (await ask("list")).runs;
  const untilIdle = () => vi.waitUntil(async () => !(await runs()).some(isUnderWay), patiently);
  /** Launches, and waits for the runs to end. */
  async function train(launch: object) {
    const { directories } = await ask("launch", launch);
    await untilIdle();
    return directories;
  }
  return { server, ask, runs, train, untilIdle };
}
