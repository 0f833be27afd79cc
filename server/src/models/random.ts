import { createHash } from "node:crypto";
import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** A stream of random numbers named by its purpose, so that a resumed run needs no saved generator. */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;

  constructor(...purpose: (string | number)[]) {
    this.generator = xoroshiro128plus(createHash("sha256").update(purpose.join("/")).digest().readInt32LE());
    // The first draws after a 32-bit seed are poorly mixed.
    this.generator.jump();
  }

  /** From 0 up to 1. */
  fraction(): number {
    return uniformFloat32(this.generator);
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other]!, result[last]!];
    }
    return result;
  }
}
