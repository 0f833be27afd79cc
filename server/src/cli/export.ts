import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { writeWhole } from "../base/storedJson";
import { exportedFiles } from "../models/export/exportModel";
import { loadModel } from "../models/modelFolder";
import { requireEmptyFolder } from "../runs/store";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a trained model as ONNX, with its tokenizer and labels")
    .requiredOption("--model <dir>", "the folder of a run")
    .requiredOption("--out <dir>", "a new folder")
    .addHelpText("after", "\nExample:\n  nestling export --model runs/first --out onnx")
    .action(({ model, out }: { model: string; out: string }) => {
      requireEmptyFolder(out);
      const files = exportedFiles(loadModel(model));
      mkdirSync(out, { recursive: true });
      for (const [name, content] of files) {
        writeWhole(join(out, name), Buffer.from(content));
        console.log(join(out, name));
      }
    });
}
