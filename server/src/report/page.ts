import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ReportPage } from "../protocol/report";

/**
 * One HTML file with the report's own script, styles and data. Its policy lets nothing else run or load.
 * @param bundles The folder with the built report.js and report.css.
 */
export function reportHtml(page: ReportPage, bundles: string): string {
  const bundle = (name: string): string =>
    readFileSync(join(bundles, name), "utf8").replace(/^\/[/*]# sourceMappingURL=.*$/m, "");
  const [script, styles] = [bundle("report.js"), bundle("report.css")];
  const scriptHash = createHash("sha256").update(script).digest("base64");
  // The toolkit adds a style element at run time, and a file cannot keep a nonce secret. With no source for images,
  // fonts or connections, a style can reach nothing.
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  // With no "<" in it, no text of the corpus can end the element that holds it.
  const data = JSON.stringify(page).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Nestling report</title>
<style>${styles}</style>
</head>
<body>
<noscript>This report draws itself with JavaScript. It needs no network.</noscript>
<div id="page"></div>
<script type="application/json" id="data">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

export function isReport(html: string): boolean {
  return html.includes("<title>Nestling report</title>");
}
