// Packs what `npm run build` left in dist/ into nestling.vsix, for this machine's platform.
import { createVSIX } from "@vscode/vsce";

await createVSIX({
  packagePath: "nestling.vsix",
  target: `${process.platform}-${process.arch}`,
  // Everything is bundled, and dist/ holds its own copy of ONNX Runtime.
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
  skipLicense: true,
});
