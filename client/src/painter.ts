import {
  DecorationRangeBehavior,
  Range,
  ThemeColor,
  window,
  workspace,
  type DecorationOptions,
  type DecorationRenderOptions,
  type Disposable,
  type TextEditor,
  type TextEditorDecorationType,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Mark, Painting } from "../../server/src/protocol/editor";

/** Draws the server's paintings as decorations. */
export class Painter implements Disposable {
  private readonly paintings = new Map<string, Painting>();
  private readonly styles = new Map<string, TextEditorDecorationType>();
  private readonly listeners = [
    window.onDidChangeVisibleTextEditors((editors) => editors.forEach((editor) => this.draw(editor))),
    workspace.onDidCloseTextDocument(({ uri }) => this.paintings.delete(uri.toString())),
  ];

  constructor(private readonly client: LanguageClient) {}

  show(painting: Painting): void {
    this.paintings.set(painting.uri, painting);
    for (const editor of window.visibleTextEditors) {
      if (editor.document.uri.toString() === painting.uri) this.draw(editor);
    }
  }

  dispose(): void {
    for (const disposable of [...this.listeners, ...this.styles.values()]) disposable.dispose();
  }

  private draw(editor: TextEditor): void {
    const painting = this.paintings.get(editor.document.uri.toString());
    if (painting?.version !== editor.document.version) return;

    const converter = this.client.protocol2CodeConverter;
    // Every style is set, so that one which is no longer used is cleared.
    const decorations = new Map([...this.styles.values()].map((style) => [style, [] as DecorationOptions[]]));
    const add = (options: DecorationRenderOptions, added: DecorationOptions[]): void => {
      const style = this.styleFor(options);
      decorations.set(style, [...(decorations.get(style) ?? []), ...added]);
    };
    const textAfter = (range: Range, contentText: string): DecorationOptions[] => [
      { range, renderOptions: { after: { contentText } } },
    ];

    for (const mark of painting.marks) {
      add(
        markStyle(mark),
        mark.ranges.map((range) => ({ range: converter.asRange(range) })),
      );
      if (!mark.label) continue;
      const position = converter.asPosition(mark.label.position);
      add(labelStyle(mark), textAfter(new Range(position, position), mark.label.text));
    }
    for (const { line, text } of painting.captions) add(captionStyle, textAfter(new Range(line, 0, line, 0), text));
    for (const [style, options] of decorations) editor.setDecorations(style, options);
  }

  private styleFor(options: DecorationRenderOptions): TextEditorDecorationType {
    const key = JSON.stringify(options);
    const style = this.styles.get(key) ?? window.createTextEditorDecorationType(options);
    this.styles.set(key, style);
    return style;
  }
}

const tint = (colour: string, percent: number, base: string): string =>
  `color-mix(in srgb, ${colour} ${percent}%, ${base})`;

/** Keeps the colour of an inner entity from mixing with its outer one's, yet lets a selection show through. */
const VEIL = tint("var(--vscode-editor-background)", 70, "transparent");

/** Leans towards the theme's text colour, so that it reads on a light background and on a dark one. */
const ink = (colour: string): string => `color-mix(in srgb, ${colour} 60%, var(--vscode-editor-foreground))`;

/** Suggestions alone are dashed, so that they differ from labels by more than colour. */
function markStyle({ kind, colour }: Mark): DecorationRenderOptions {
  return {
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
    // The API has no order for decorations, but passes this property's value on as CSS.
    borderRadius: kind === "outer" ? "3px; z-index: -1" : "3px",
    backgroundColor: tint(colour, kind === "suggestion" ? 16 : 26, kind === "outer" ? "transparent" : VEIL),
    border: kind === "outer" ? undefined : `1px ${kind === "inner" ? "solid" : "dashed"} ${ink(colour)}`,
  };
}

function labelStyle({ kind, colour }: Mark): DecorationRenderOptions {
  return {
    after: {
      color: ink(colour),
      margin: "0 0.2em 0 0.5em",
      fontStyle: kind === "suggestion" ? "italic" : undefined,
      fontWeight: "600",
      // The API has no font size, but passes this property's value on as CSS.
      textDecoration: "none; font-size: 0.8em",
    },
  };
}

const captionStyle: DecorationRenderOptions = {
  after: { color: new ThemeColor("editorCodeLens.foreground"), textDecoration: "none; font-size: 0.9em" },
};
