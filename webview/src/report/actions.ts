import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ProjectedSpan, SentencePlace } from "../../../server/src/protocol/report";

/** What a report needs from its surroundings. The panel has them all; a saved page has no editor behind it. */
export interface ReportActions {
  readonly copy: (text: string) => void;
  readonly save: (name: string, text: string) => void;
  readonly projection: (directory: string, compute: boolean) => Promise<readonly ProjectedSpan[] | null>;
  readonly reveal?: (place: SentencePlace & { start: number; end: number }) => void;
  readonly audit?: (directory: string) => void;
}

export const ActionsContext = createContext<ReportActions | undefined>(undefined);

export function useActions(): ReportActions {
  return useContext(ActionsContext)!;
}
