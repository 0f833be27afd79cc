/** A size: a number, a symbol known only at run time ("words"), or a product of those ("6*length*sentences"). */
export type Dim = number | string;
export type Shape = readonly Dim[];

/** A dimension as a number times some symbols. */
export function factorsOf(dim: Dim): { coefficient: number; symbols: string[] } {
  const factors = String(dim).split("*");
  const isNumber = (factor: string): boolean => /^\d+$/.test(factor);
  return {
    coefficient: factors.filter(isNumber).reduce((total, factor) => total * Number(factor), 1),
    symbols: factors.filter((factor) => !isNumber(factor)).sort(),
  };
}

/** In a canonical spelling, so that equal products compare equal. */
export function product(dims: Shape): Dim {
  const { coefficient, symbols } = factorsOf([1, ...dims].join("*"));
  if (symbols.length === 0) return coefficient;
  return (coefficient === 1 ? symbols : [coefficient, ...symbols]).join("*");
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((dim, axis) => dim === b[axis]);
}

/** NumPy's rule. */
export function broadcast(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1];
    if (left !== right && left !== 1 && right !== 1) throw shapeError("broadcast", a, b);
    return left === 1 ? right : left;
  });
}

export function fixed(dim: Dim | undefined): number {
  if (typeof dim !== "number") throw new Error(`Expected a fixed size, but got ${dim}`);
  return dim;
}

export function shapeError(operation: string, ...shapes: Shape[]): Error {
  return new Error(`Cannot ${operation} ${shapes.map((shape) => `[${shape.join(", ")}]`).join(" and ")}`);
}
