import type { ComponentChildren, VNode } from "preact";
import { Spinner } from "./toolkit";

/** What stands in a view that has nothing to show yet: why, and what to do. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Busy({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="busy" role="status">
      <Spinner />
      {children}
    </p>
  );
}

interface NoticeProps {
  readonly tone?: "info" | "warning" | "error";
  readonly children: ComponentChildren;
}

export function Notice({ tone = "info", children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "note"}>
      {children}
    </div>
  );
}
