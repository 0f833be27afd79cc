import { lstatSync, readdirSync, readFileSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../base/collections";
import { codeOf, messageOf, UserError } from "../base/errors";
import { decode, type SourceText } from "./encoding";
import { limits } from "./limits";

export type { SourceText } from "./encoding";

/** Where readers get their files, so that an editor can put its open buffers before the disk. */
export interface FileSource {
  /** Undefined if there is no such file. Throws a `UserError` if there is one that cannot be read. */
  read(path: string): SourceText | undefined;
  /** Undefined if there is no such folder. */
  list(folder: string): readonly FolderEntry[] | undefined;
}

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  /** Its real path, if it is a link. */
  readonly linksTo?: string;
}

/** A text and the file that labels it. */
export interface Pair {
  readonly textPath: string;
  readonly annotationPath: string;
  readonly prose: SourceText;
  readonly annotations: SourceText;
}

/** The disk, with every file in UTF-8 unless it has a byte-order mark. */
export const diskFiles = diskFilesIn(() => undefined);

export function diskFilesIn(encodingOf: (path: string) => string | undefined): FileSource {
  return {
    read: (path) =>
      unlessAbsent(path, () => {
        const status = statSync(path, { throwIfNoEntry: false });
        if (!status && lstatSync(path, { throwIfNoEntry: false })) {
          throw new UserError(`${path} is a link to a file that does not exist.`, "Mend the link, or remove it.");
        }
        if (!status || status.isDirectory()) return undefined;
        if (status.size > limits.fileBytes) {
          const limit = limits.fileBytes / 2 ** 20;
          throw new UserError(`${path} is larger than the limit of ${limit} MB.`, "Split it into several files.");
        }
        return decode(readFileSync(path), encodingOf(path));
      }),
    list: (folder) =>
      unlessAbsent(folder, () =>
        readdirSync(folder, { withFileTypes: true })
          .flatMap((entry) => describe(folder, entry))
          .sort((a, b) => (a.name < b.name ? -1 : 1)),
      ),
  };
}

/** Follows links, and leaves out pipes and devices, on which a read could wait for ever. */
function describe(folder: string, entry: Dirent): FolderEntry[] {
  const { name } = entry;
  try {
    const linksTo = entry.isSymbolicLink() ? realpathSync.native(join(folder, name)) : undefined;
    const target = linksTo === undefined ? entry : statSync(linksTo);
    return target.isFile() || target.isDirectory() ? [{ name, isFolder: target.isDirectory(), linksTo }] : [];
  } catch {
    return [{ name, isFolder: false }]; // A link that leads nowhere, as reading it will say.
  }
}

function unlessAbsent<Result>(path: string, action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new UserError(`${path} cannot be read (${codeOf(error) ?? messageOf(error)}).`, "Check its permissions.");
  }
}

/** Asks for each path once. For one pass over a corpus, whose pairs and configurations are looked up many times. */
export function remembering(files: FileSource): FileSource {
  const texts = new Map<string, SourceText | undefined>();
  const listings = new Map<string, readonly FolderEntry[] | undefined>();
  return {
    read: (path) => getOrCreate(texts, path, () => files.read(path)),
    list: (folder) => getOrCreate(listings, folder, () => files.list(folder)),
  };
}
