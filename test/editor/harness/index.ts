import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject, onTestFinished, test } from "vitest";
import { launchCodeServer } from "./codeServer";
import { launchDesktop } from "./desktop";
import { Editor } from "./editor";

const host = inject("editorHost");

/** A test in a real VS Code. Where there is none it is skipped, and setup.ts says so. */
export const editorTest = test.skipIf(!host);

/** Keeps walkthroughs, chat and native dialogs from covering the window. */
const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.colorTheme": "Light Modern",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.simpleDialog.enable": true,
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "window.dialogStyle": "custom",
};

interface Options {
  /** Relative to the folder. */
  file?: string;
  settings?: Record<string, unknown>;
  trusted?: boolean;
}

/** Opens a folder in VS Code with the packaged extension. The editor closes when the test ends. */
export async function openEditor(folder: string, { file, settings, trusted = true }: Options = {}) {
  const profile = mkdtempSync(join(tmpdir(), "nestling-profile-"));
  mkdirSync(join(profile, "User"));
  writeFileSync(join(profile, "User", "settings.json"), JSON.stringify({ ...quietSettings, ...settings }));

  const launch = { folder, file: file && join(folder, file), profile, trusted };
  const window = host!.kind === "desktop" ? await launchDesktop(host!, launch) : await launchCodeServer(host!, launch);
  const editor = new Editor(window.page);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-")}`);
    await window.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
  });

  window.page.setDefaultTimeout(60_000);
  await window.page
    .locator(file ? ".editor-instance .view-line" : ".explorer-folders-view")
    .first()
    .waitFor();
  return editor;
}
