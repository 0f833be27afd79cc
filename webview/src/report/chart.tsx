import { plot, type PlotOptions } from "@observablehq/plot";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../shared/toolkit";
import { useActions } from "./actions";
import "./chart.css";

interface DrawingProps {
  readonly label: string;
  readonly options: (width: number) => PlotOptions;
  /** It is drawn again when one of these changes, or its width. */
  readonly data: readonly unknown[];
}

/** A plot as wide as its place. */
export function Drawing({ label, options, data }: DrawingProps): VNode {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const place = ref.current!;
    let drawnWidth = 0;
    const draw = (): void => {
      const width = place.clientWidth;
      if (width === 0 || width === drawnWidth) return;
      drawnWidth = width;
      const svg = plot({ ...options(width), width, ariaLabel: label, className: "plot" });
      // Plot's own style element would break the content security policy. chart.css stands in for it.
      svg.querySelector("style")?.remove();
      place.replaceChildren(svg);
    };
    draw();
    const observer = new ResizeObserver(() => requestAnimationFrame(draw));
    observer.observe(place);
    return () => {
      observer.disconnect();
      place.replaceChildren();
    };
  }, data);
  return <div class="drawing" ref={ref} />;
}

/** A drawing with a title, which can be saved. */
export function Chart({ note, ...drawing }: DrawingProps & { note?: ComponentChildren }): VNode {
  const { save } = useActions();
  const ref = useRef<HTMLElement>(null);
  const name = drawing.label.toLowerCase().replaceAll("γ", "gamma").replace(/\W+/g, "-");
  const saveSvg = (): void => save(`${name}.svg`, standaloneSvg(ref.current!.querySelector("svg.plot")!));
  return (
    <figure class="chart" ref={ref}>
      <figcaption>
        <h3>{drawing.label}</h3>
        <Button look="quiet" label={`Save as SVG: ${drawing.label}`} onClick={saveSvg}>
          SVG
        </Button>
      </figcaption>
      <Drawing {...drawing} />
      {note && <p class="muted note">{note}</p>}
    </figure>
  );
}

/** The drawing with the theme's colours written out, since no theme follows it into a file. */
function standaloneSvg(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((original, index) => {
    for (const paint of ["fill", "stroke"] as const) {
      if (original.hasAttribute(paint)) copies[index]!.setAttribute(paint, getComputedStyle(original)[paint]);
    }
  });
  copy.querySelectorAll('[aria-label="tip"]').forEach((tip) => tip.remove());
  copy.setAttribute("font-size", getComputedStyle(svg).fontSize);
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  return new XMLSerializer().serializeToString(copy);
}
