import { expect, test } from "vitest";
import { project } from "../../server/src/report/projection";

const spans = Array.from({ length: 90 }, (_, index) => ({
  text: `span ${index}`,
  type: ["PER", "LOC", null][index % 3],
  within: index % 2 === 0,
  vector: [0, 1, 2, 3, 4].map((axis) => (axis === index % 3 ? 40 : 0) + Math.sin(index * (axis + 1))),
}));

test("t-SNE keeps clusters apart, and gives the same picture twice", () => {
  const points = project(spans);
  for (const point of points) {
    const distance = (other) => Math.hypot(other.x - point.x, other.y - point.y);
    const [, nearest] = points.toSorted((a, b) => distance(a) - distance(b));
    expect(nearest.type).toBe(point.type);
  }
  expect(project(spans)).toEqual(points);
});

test("a handful of spans gives no picture", () => {
  expect(project(spans.slice(0, 3))).toEqual([]);
});
