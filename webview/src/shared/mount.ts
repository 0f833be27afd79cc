import { render, type VNode } from "preact";
import "./base.css";

export function mount(page: VNode): void {
  render(page, document.getElementById("page")!);
}
