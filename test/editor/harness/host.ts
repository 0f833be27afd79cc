import type { Page } from "playwright-core";

/** A real VS Code on this machine, with the extension installed in `extensions`. */
export type Host = { extensions: string } & (
  { kind: "code-server"; prefix: string; chromium: string } | { kind: "desktop"; executable: string }
);

export interface Launch {
  folder: string;
  /** An absolute path to open at once. */
  file?: string;
  /** A fresh user data folder that holds User/settings.json. */
  profile: string;
  trusted: boolean;
}

export interface Window {
  page: Page;
  close(): Promise<void>;
}

export const WINDOW_SIZE = { width: 1280, height: 800 };

declare module "vitest" {
  interface ProvidedContext {
    /** Null where no editor can be had. */
    editorHost: Host | null;
  }
}
