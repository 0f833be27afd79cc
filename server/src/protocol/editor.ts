/** The messages that the server and the VS Code client add to LSP. Other clients work without them. */
import { NotificationType, RequestType, type Position, type Range } from "vscode-languageserver-protocol";
import type { ChosenDevice, DeviceChoice } from "./devices";

/** The `nestling` section of the editor's settings. */
export interface Settings {
  /** Empty for git's user.name. */
  readonly author: string;
  readonly device: DeviceChoice;
  /** Empty for the Node that runs the server. */
  readonly nodePath: string;
  /** 0 lets the runtime choose. */
  readonly threads: number;
  /** The lowest score at which a suggestion is shown. Null leaves it to the ranking. */
  readonly threshold: number | null;
  /** How many suggestions of one file are diagnostics at a time. */
  readonly suggestionLimit: number;
  readonly showProse: boolean;
}

export interface InitializationOptions {
  /** False in a workspace whose files may not load a model or name a program. True when left out. */
  readonly trusted?: boolean;
  readonly settings?: Partial<Settings>;
  /** The client sends and answers the messages below. */
  readonly extended?: boolean;
}

/** Client to server: the user now trusts the workspace. */
export const trustGranted = new NotificationType<void>("nestling/trustGranted");

/** From 0, and inclusive. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}

/** Client to server: the lines of a document that are on screen, which are predicted and painted first. */
export const scrolled = new NotificationType<{ uri: string; visible: LineRange[] }>("nestling/scrolled");

export type LanguageId = "conll" | "brat-standoff" | "bsnlp";

/** All that is drawn over the part of a document around its visible lines. */
export interface Painting {
  readonly uri: string;
  /** The version that it was made for. A client drops it if the document has moved on. */
  readonly version: number;
  /** What the content shows the document to be. The text of a pair has none: it stays plain text. */
  readonly language?: LanguageId;
  /** What the reader took the layout to be. Undefined for a file that is no corpus file. */
  readonly assumed?: string;
  readonly marks: readonly Mark[];
  /** Sentences of a column file as prose, each for the blank line above it. */
  readonly captions: readonly { readonly line: number; readonly text: string }[];
}

export interface Mark {
  readonly kind: "outer" | "inner" | "suggestion";
  /** A CSS colour that stands for the entity's type. */
  readonly colour: string;
  readonly ranges: readonly Range[];
  readonly label?: { readonly position: Position; readonly text: string };
}

/** Server to client. */
export const painted = new NotificationType<Painting>("nestling/painted");

export type ModelStatus =
  | { readonly state: "none" | "untrusted" }
  | { readonly state: "loading"; readonly name: string }
  | ({ readonly state: "ready"; readonly name: string } & ChosenDevice)
  | { readonly state: "restarting" | "failed"; readonly name: string; readonly message: string };

/** Server to client. */
export const modelChanged = new NotificationType<ModelStatus>("nestling/modelChanged");

export interface Question {
  readonly title: string;
  readonly choices: readonly { readonly label: string; readonly description?: string }[];
  /** When set, the user may also type an answer of their own, which is offered with these words beside it. */
  readonly other?: string;
}

/** Server to client: answered with the chosen label, or null. Other clients get `window/showMessageRequest`. */
export const pick = new RequestType<Question, string | null, void>("nestling/pick");

/** Server to client: a modal question, answered with whether the user chose `action`. */
export const confirm = new RequestType<{ message: string; action: string }, boolean, void>("nestling/confirm");

/** Server to client: save a document that was edited out of the user's sight. Answered with whether that worked. */
export const save = new RequestType<{ uri: string }, boolean, void>("nestling/save");
