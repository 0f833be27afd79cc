import { basename, dirname, join, sep } from "node:path";
import picomatch from "picomatch";
import { UserError } from "../base/errors";
import { absolutePath, projectPath, stampOnDisk } from "../base/paths";
import { decode } from "../formats/encoding";
import { diskFiles, diskFilesIn, type FileSource } from "../formats/files";
import { commandLine } from "./commandLine";
import { CONFIG_NAME, findRoot, loadConfig, type Config } from "./config";

const inOwnEncodings = diskFilesIn(encodingOf);

/** The disk, with each file in the encoding that the command line or its project gives it. */
export const projectFiles: FileSource = {
  list: (folder) => diskFiles.list(folder),
  read(path) {
    const { standardInput, encoding } = commandLine;
    return standardInput && absolutePath(path) === absolutePath("-")
      ? decode(standardInput, encoding)
      : inOwnEncodings.read(path);
  },
};

/** Undefined where nothing is stated. Nestling's own files are always UTF-8. */
export function encodingOf(path: string): string | undefined {
  if (basename(path) === CONFIG_NAME || absolutePath(path).split(sep).includes(".nestling")) return undefined;
  if (commandLine.encoding) return commandLine.encoding;
  const root = findRoot(dirname(path));
  const setting = root === undefined ? undefined : settingIn(root);
  if (typeof setting !== "object") return setting;
  const name = projectPath(root!, path);
  return Object.entries(setting).findLast(([glob]) => picomatch.isMatch(name, glob, { dot: true }))?.[1];
}

const settings = new Map<string, { stamp: string; encoding: Config["encoding"] }>();

function settingIn(root: string): Config["encoding"] {
  const stamp = stampOnDisk(join(root, CONFIG_NAME));
  try {
    if (settings.get(root)?.stamp !== stamp) settings.set(root, { stamp, encoding: loadConfig(root).encoding });
    return settings.get(root)!.encoding;
  } catch (error) {
    // The project reports a damaged nestling.json.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
