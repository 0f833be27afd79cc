import { basename } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";

const themes = {
  light: { label: "Light Modern", className: "vs" },
  dark: { label: "Dark Modern", className: "vs-dark" },
  "high-contrast": { label: "Dark High Contrast", className: "hc-black" },
};

/** A VS Code window, driven by the keyboard. Every method waits for what it needs to appear, never for time. */
export class Editor {
  constructor(readonly page: Page) {}

  /** Runs a palette command by its full title, such as "Nestling: Show runs". */
  async runCommand(title: string) {
    // A palette that opened before the extensions were registered never learns of their commands.
    await expect
      .poll(async () => {
        if (await this.quickInput.isVisible()) await this.page.keyboard.press("Escape");
        await this.page.keyboard.press("F1");
        await this.quickInput.fill(`>${title}`, { timeout: 5000 });
        await this.quickRow(title).waitFor({ timeout: 5000 });
        return true;
      })
      .toBe(true);
    await this.confirmRow(title);
  }

  /** Filters the open quick pick by an item's label and takes that item. */
  async pick(label: string) {
    // The palette, which may be closing still, has ">" and the command's title in its box.
    await this.page.waitForFunction(() => {
      const box = document.activeElement as HTMLInputElement;
      return box.matches(".quick-input-box input") && !box.value.startsWith(">");
    });
    await this.quickInput.fill(label);
    await this.confirmRow(label);
  }

  /** Opens a file by its path in the workspace. */
  async openFile(path: string) {
    await this.page.keyboard.press("F1");
    await this.quickInput.fill(path);
    await this.confirmRow(basename(path));
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${encodeURI(path)}"]`).waitFor();
  }

  /** Line and column count from 1, as in the status bar. */
  async goTo(line: number, column = 1) {
    await this.page.keyboard.press("Control+g");
    await this.quickInput.fill(`:${line}:${column}`);
    await this.confirmRow(`line ${line}`);
    await this.statusItem("status.editor.selection")
      .filter({ hasText: `Ln ${line}, Col` })
      .waitFor();
  }

  /** Applies the quick fix at the cursor whose title contains the text. */
  async quickFix(title: string) {
    await this.openQuickFixes(title);
    await this.choose(".action-widget", title);
  }

  /** Opens the menu of quick fixes, once it has one with this text. */
  async openQuickFixes(title: string) {
    // The menu does not update itself, and VS Code drops a request for it when new diagnostics arrive.
    await expect
      .poll(async () => {
        if (await this.page.locator(".action-widget").first().isVisible()) await this.page.keyboard.press("Escape");
        await this.page.keyboard.press("ControlOrMeta+.");
        await this.page
          .locator(".action-widget .monaco-list-row", { hasText: title })
          .first()
          .waitFor({ timeout: 3000 });
        return true;
      })
      .toBe(true);
  }

  async save() {
    const dirtyTab = this.page.locator(".tab.active.dirty");
    await dirtyTab.waitFor();
    await this.page.keyboard.press("ControlOrMeta+s");
    await dirtyTab.waitFor({ state: "detached" });
  }

  /** The labels that decorations add after the text on screen. */
  decorationLabels() {
    return this.page.$$eval(".editor-instance .view-line span", (spans) =>
      spans
        .map((span) => getComputedStyle(span, "::after").content)
        .filter((content) => content.startsWith('"') && content !== '""')
        .map((content) => content.slice(1, -1).trim()),
    );
  }

  /** The distinct backgrounds that decorations give to the text on screen. */
  decorationColours() {
    return this.page.$$eval(".editor-instance .view-overlays [class*=TextEditorDecorationType]", (boxes) => [
      ...new Set(boxes.map((box) => getComputedStyle(box).backgroundColor)),
    ]);
  }

  /** Restarts the window, and with it the extension and its server. */
  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
  }

  get quickInput() {
    return this.page.locator(".quick-input-box input");
  }

  quickRow(text: string) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  notification(text: string | RegExp) {
    return this.page.locator(".notification-list-item", { hasText: text }).first();
  }

  /** Ours have ids such as `nestling.nestling.model`. */
  statusItem(id: string) {
    return this.page.locator(`[id="${id}"]`);
  }

  /** The page inside the webview panel on screen. */
  get webview() {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  async setTheme(theme: keyof typeof themes) {
    await this.runCommand("Preferences: Color Theme");
    await this.pick(themes[theme].label);
    await this.page.locator(`.monaco-workbench.${themes[theme].className}`).waitFor();
    await this.quickInput.waitFor({ state: "hidden" });
  }

  /** Writes out/screenshots/NAME.png. */
  async screenshot(name: string) {
    await this.page.screenshot({ path: `out/screenshots/${name}.png` });
  }

  private confirmRow(text: string) {
    return this.choose(".quick-input-list", text);
  }

  /** Moves down a list to the first row with the text, and presses Enter. */
  private async choose(list: string, text: string) {
    await this.page.locator(`${list} .monaco-list-row`, { hasText: text }).first().waitFor();
    const focused = this.page.locator(`${list} .monaco-list-row.focused`, { hasText: text });
    while ((await focused.count()) === 0) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("Enter");
  }
}
