import { window, workspace, type QuickPickItem } from "vscode";

const MOST_FILES = 20_000;
const PAIRED = /\.(ann|out)$/;
const NEVER_CORPORA = /(^|\/)\.|\.(md|html|svg|png|jpg|pdf|py|js|ts|sh|toml|ya?ml|conf|lock|zip|gz)$|nestling\.json$/;

interface PathItem extends QuickPickItem {
  readonly path?: string;
}

/** Files and folders of the workspace, or from anywhere through the system's dialog. Empty when dismissed. */
export async function pickPaths(title: string): Promise<string[]> {
  const items = [...(await workspaceItems()), { label: "$(search) Browse…", alwaysShow: true }];
  const picked = await pickSome(title, items);
  const paths = picked.flatMap((item) => item.path ?? []);
  if (paths.length === picked.length) return paths;
  const browsed = await window.showOpenDialog({ title, canSelectMany: true, openLabel: "Choose" });
  return [...paths, ...(browsed ?? []).map((uri) => uri.fsPath)];
}

/** Enter takes the ticked items, or the highlighted one when none is ticked. */
function pickSome(title: string, items: readonly PathItem[]): Promise<readonly PathItem[]> {
  const picker = window.createQuickPick<PathItem>();
  Object.assign(picker, { title, items, canSelectMany: true, placeholder: "Type to filter, or tick several" });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const matching = items.filter((item) => picker.value !== "" && item.label.includes(picker.value)).slice(0, 1);
      resolve([picker.selectedItems, picker.activeItems, matching].find((some) => some.length > 0) ?? []);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve([]);
      picker.dispose();
    });
    picker.show();
  });
}

/** Corpora of pairs have thousands of files, so those appear only through their folders. */
async function workspaceItems(): Promise<PathItem[]> {
  const found = await workspace.findFiles("**", "**/{node_modules,.*}/**", MOST_FILES);
  const files = found
    .map((uri) => ({ name: workspace.asRelativePath(uri, false), path: uri.fsPath }))
    .filter(({ name }) => !NEVER_CORPORA.test(name));
  const stem = (name: string): string => name.slice(name.lastIndexOf("/") + 1).replace(/\.[^.]*$/, "");
  const pairs = new Set(files.filter(({ name }) => PAIRED.test(name)).map(({ name }) => stem(name)));

  const items = new Map<string, PathItem>();
  for (const { name, path } of files) {
    if (!pairs.has(stem(name)) || !name.includes("/")) items.set(name, { label: `$(file) ${name}`, path });
    for (const { index } of name.matchAll(/\//g)) {
      const folder = name.slice(0, index + 1);
      items.set(folder, { label: `$(folder) ${folder}`, path: path.slice(0, path.length - name.length + index) });
    }
  }
  return [...items].sort(([a], [b]) => a.localeCompare(b)).map(([, item]) => item);
}
