import { render, type VNode } from "preact";
import "./base.css";

/** Draws the page. `body[data-ready]` tells a test that it may start. */
export function mount(page: VNode): void {
  render(page, document.getElementById("page")!);
  document.body.dataset.ready = "";
}
