import fc from "fast-check";

/** NESTLING_PROPERTY_RUNS turns the quick, seeded check into a long search. */
export const fuzzing = { seed: 20240607, numRuns: Number(process.env.NESTLING_PROPERTY_RUNS ?? 200) };

/** A valid text after a few cuts, insertions and repetitions, which reach deeper into a reader than noise does. */
export function damaged(text: string, pieces: readonly string[]) {
  const place = fc.noBias(fc.nat(text.length));
  const change = fc.tuple(
    place,
    fc.nat(8),
    fc.oneof(
      fc.constantFrom("", ...pieces),
      place.map((at) => text.slice(at, at + 30)),
    ),
  );
  return fc
    .array(change, { minLength: 1, maxLength: 5 })
    .map((changes) => changes.reduce((now, [at, cut, piece]) => now.slice(0, at) + piece + now.slice(at + cut), text));
}
