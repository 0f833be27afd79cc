// Bundling copies other people's code, whose licences must travel with it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const SHIPPED_WHOLE = ["node_modules/onnxruntime-common", "node_modules/onnxruntime-node"];

export function writeNotices(bundledFiles) {
  const bundled = bundledFiles.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const folders = [...new Set([...bundled, ...SHIPPED_WHOLE])].sort();
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", folders.map(noticeOf).join(`\n\n${"=".repeat(80)}\n\n`) + "\n");
}

function noticeOf(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  const elsewhere = `Its licence and notices are in ${repository?.url ?? repository ?? "its repository"}`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [elsewhere])].join("\n\n");
}
