/** Short names for the files and folders that a run reads. */

/** Names that any corpus might have. */
const GENERIC = /(?<![a-z])(train|dev|valid(ation)?|test[ab]?)(?![a-z])|^(data(sets?)?|corpus|raw|annotated)$/i;

/** A report is passed on, and need not name the user's account. */
const HOME = /^.*?[\\/](home|Users)[\\/][^\\/]+/;

/** "pl + cs" for those languages under any number of topics, or with as many folders as tell it from the other lists. */
export function sourcesName(paths: readonly string[], among: readonly (readonly string[])[] = []): string {
  const nameOf = (some: readonly string[], folders: number): string =>
    [...new Set(some.map((path) => endOf(path, folders)))].join(" + ");
  const namesakes = (folders: number): number => {
    const name = nameOf(paths, folders);
    return among.filter((other) => nameOf(other, folders) === name).length;
  };
  const fewest = namesakes(Infinity);
  let folders = 0;
  while (namesakes(folders) > fewest) folders++;
  return nameOf(paths, folders);
}

export function sourceName(path: string, among: readonly string[] = []): string {
  // A corpus may have thousands of files, of which only namesakes matter.
  const name = endOf(path, 0).split("/").at(-1)!;
  const namesakes = among.filter((other) => other.includes(name)).map((other) => [other]);
  return sourcesName([path], namesakes);
}

/** From the last part that says something of its own, and so many folders above that. */
function endOf(path: string, folders: number): string {
  const parts = path
    .replace(HOME, "~")
    .split(/[\\/]/)
    .filter((part) => part !== "");
  return parts.slice(Math.max(0, parts.findLastIndex((part) => !GENERIC.test(part)) - folders)).join("/");
}
