import type { TagNames } from "../formats/annotatedFile";

/** What a command's options say about every file that it reads. They overrule the keys of those names in nestling.json. */
export const commandLine: { encoding?: string; tagNames?: TagNames; standardInput?: Buffer } = {};
