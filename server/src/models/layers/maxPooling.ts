import { Tensor } from "../../tensor/tensor";
import { firstWords, wordsOf, type Batch, type BatchSpan } from "../batch";

/**
 * The maximum of x over every run of up to `maxWidth` packed rows, as a matrix that {@link pooledRow} indexes.
 * Each width extends the one before by a row, so a span costs one comparison. Runs that leave a sentence go unused.
 */
export function maxPooled(x: Tensor, maxWidth: number): Tensor {
  const byWidth = [x];
  for (let width = 1; width < maxWidth; width++) byWidth.push(byWidth.at(-1)!.maximum(x.shiftRows(-width)));
  return Tensor.stack(byWidth).asMatrix();
}

export function pooledRow({ sentence, start, end }: BatchSpan, batch: Batch): number {
  return (end - start - 1) * wordsOf(batch).length + firstWords(batch)[sentence]! + start;
}
