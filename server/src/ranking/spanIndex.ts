import { parentOf } from "../corpus/nesting";
import { crosses, sameSpan, type Span } from "../corpus/span";

/** Spans by the tokens they cover. A column file without blank lines is one sentence with thousands of entities. */
export class SpanIndex<S extends Span> {
  private readonly byToken = new Map<number, S[]>();

  constructor(spans: Iterable<S> = []) {
    for (const span of spans) this.add(span);
  }

  add(span: S): void {
    for (let token = span.start; token < span.end; token++) {
      const covering = this.byToken.get(token);
      if (covering) covering.push(span);
      else this.byToken.set(token, [span]);
    }
  }

  covering(token: number): readonly S[] {
    return this.byToken.get(token) ?? [];
  }

  parentOf(span: Span): S | undefined {
    return parentOf(span, this.covering(span.start));
  }

  /** Whether one of the spans equals or crosses this one. */
  clashesWith(span: Span): boolean {
    const clashes = (other: Span): boolean => sameSpan(span, other) || crosses(span, other);
    return this.covering(span.start).some(clashes) || this.covering(span.end - 1).some(clashes);
  }
}
