import { buffer } from "node:stream/consumers";
import { InvalidArgumentError, type Command } from "commander";
import { commandLine } from "../config/commandLine";
import type { TagNames } from "../formats/annotatedFile";
import { isEncoding } from "../formats/encoding";

/** Adds the options that say how to read files to a command that has `--format`. */
export function addReadingOptions(command: Command): void {
  if (!command.options.some(({ long }) => long === "--format")) return;
  command
    .option("--encoding <name>", "of files without a byte-order mark, such as windows-1252 (default: UTF-8)", encoding)
    .option("--tag-names <list>", "what numbers mean in JSON: O,B-PER,I-PER from 0, or 4=PER,5=ORG", tagNames)
    .hook("preAction", async () => {
      const options = command.opts();
      commandLine.encoding = options.encoding as string | undefined;
      commandLine.tagNames = options.tagNames as TagNames | undefined;
      // `predict` reads as it goes, and `review` has its answers there.
      const readsWhole = command.name() !== "predict" && command.name() !== "review";
      const given = [...command.args, ...Object.values<unknown>(options).filter(Array.isArray).flat<unknown[]>()];
      if (readsWhole && given.includes("-")) commandLine.standardInput = await buffer(process.stdin);
    });
}

function encoding(name: string): string {
  if (isEncoding(name)) return name;
  throw new InvalidArgumentError("Give a name such as utf-8, windows-1252, windows-1251, gb18030 or shift_jis.");
}

function tagNames(list: string): TagNames {
  const names = list.split(",").map((name) => name.trim());
  const pairs = names.flatMap((name) => (/^\d+=./.test(name) ? [name.split(/=(.*)/, 2)] : []));
  if (names.includes("") || (pairs.length > 0 && pairs.length < names.length)) {
    throw new InvalidArgumentError("Give it as in O,B-PER,I-PER or 4=PER,5=ORG.");
  }
  return pairs.length > 0 ? (Object.fromEntries(pairs) as TagNames) : names;
}
