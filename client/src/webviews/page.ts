import { randomBytes } from "node:crypto";
import { Uri, type Webview } from "vscode";

/** The shell of a bundled page. It may load its own script and styles, and nothing else from anywhere. */
export function pageHtml(webview: Webview, bundles: Uri, page: string): string {
  const nonce = randomBytes(18).toString("base64");
  const address = (extension: string): string =>
    webview.asWebviewUri(Uri.joinPath(bundles, `${page}.${extension}`)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `script-src 'nonce-${nonce}'`,
  ];
  // The toolkit reads csp-nonce for the one style element that it adds.
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address("css")}">
  </head>
  <body>
    <div id="page"></div>
    <script nonce="${nonce}" src="${address("js")}"></script>
  </body>
</html>`;
}
