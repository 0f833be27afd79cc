import type { VNode } from "preact";
import type { Entity, MentionView } from "../../../server/src/protocol/reviewPanel";
import { Key, useKeys } from "./keys";
import { flawIn, nudged, wordsOf } from "./verdicts";

interface SpanEditorProps {
  readonly mention: MentionView;
  readonly span: Entity;
  /** What Enter does. */
  readonly action: string;
  readonly onChange: (span: Entity) => void;
  readonly onDone: () => void;
  readonly onCancel: () => void;
}

export function SpanEditor({ mention, span, action, onChange, onDone, onCancel }: SpanEditorProps): VNode {
  const flaw = flawIn(mention, span);
  const nudge = (startBy: number, endBy: number) => (): void => onChange(nudged(mention, span, startBy, endBy));
  const finish = (): void => void (flaw ?? onDone());
  const moves: [key: string, shown: string, title: string, move: () => void][] = [
    ["shift+arrowleft", "Shift+←", "Start earlier", nudge(-1, 0)],
    ["shift+arrowright", "Shift+→", "Start later", nudge(1, span.end - span.start === 1 ? 1 : 0)],
    ["arrowleft", "←", "End earlier", nudge(span.end - span.start === 1 ? -1 : 0, -1)],
    ["arrowright", "→", "End later", nudge(0, 1)],
  ];
  useKeys({ ...Object.fromEntries(moves.map(([key, , , move]) => [key, move])), enter: finish, escape: onCancel });
  return (
    <div class="stack tool">
      <p role="status">
        “{wordsOf(mention, span)}” {flaw && <span class="flaw">{flaw}</span>}
      </p>
      <div class="row" role="toolbar" aria-label="Move the boundaries">
        <Key name="Enter" primary={!flaw} onPress={finish}>
          {action}
        </Key>
        {moves.map(([key, shown, title, move]) => (
          <Key key={key} name={shown} onPress={move}>
            {title}
          </Key>
        ))}
        <Key name="Esc" onPress={onCancel}>
          Cancel
        </Key>
      </div>
    </div>
  );
}
