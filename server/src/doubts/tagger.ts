/**
 * A conditional random field over BIOES tags with no transition weights: only legal sequences are summed. A tag's
 * score is that of its position plus that of its type, so the cost grows with the number of types, not its square.
 */
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { Entity } from "../corpus/span";
import type { LikelyEntity, Opinion } from "./opinion";

const [OUTSIDE, BEGIN, INSIDE, END, SINGLE] = [0, 1, 2, 3, 4];
export const POSITIONS = 5;

const RATE = 0.2;
/** Of 256. A tagger that cannot lean on any one feature learns a wrong label less well. */
const DROPPED = 128;
const NEGLIGIBLE = 0.003;

/** Each token's state: 0 outside, or else `POSITIONS * type + position`. Of labels that overlap, the first counts. */
export function statesOf(length: number, entities: readonly Entity[], types: readonly string[]): number[] {
  const states = new Array<number>(length).fill(OUTSIDE);
  for (const { start, end, type } of entities) {
    if (states.slice(start, end).some((state) => state !== OUTSIDE)) continue;
    for (let token = start; token < end; token++)
      states[token] = POSITIONS * types.indexOf(type) + positionIn(start, end, token);
  }
  return states;
}

function positionIn(start: number, end: number, token: number): number {
  return end - start === 1 ? SINGLE : token === start ? BEGIN : token === end - 1 ? END : INSIDE;
}

export interface TaggerOpinion extends Opinion {
  /** For each token, the probability of each position and then of each type. */
  readonly marginals: Float64Array;
}

export class FoldTagger {
  /** A row of weights, potentials or marginals has the positions and then the types. */
  private readonly columns: number;
  private readonly weights: Float32Array;
  private readonly squaredGradients: Float32Array;
  private potentials = new Float64Array(0);
  private marginals = new Float64Array(0);
  /** For each gap between tokens: the mass with no entity open, and then with one of each type open. */
  private forward = new Float64Array(0);
  private backward = new Float64Array(0);

  /** @param rows A power of two. @param width How many features a token has. */
  constructor(
    private readonly types: readonly string[],
    private readonly rows: number,
    private readonly width: number,
  ) {
    this.columns = POSITIONS + types.length;
    this.weights = new Float32Array(rows * this.columns);
    this.squaredGradients = new Float32Array(rows).fill(1);
  }

  /** One step of AdaGrad on one sentence, with dropout. A feature of 0 is absent. */
  learn(all: Int32Array, states: Int32Array, random: RandomGenerator): void {
    const { columns, width, weights, squaredGradients } = this;
    const features = all.slice();
    for (let index = 0, bits = 0; index < features.length; index++, bits >>>= 8) {
      if (index % 4 === 0) bits = random.next();
      if ((bits & 255) < DROPPED) features[index] = 0;
    }
    this.infer(features, 1);
    const gradients = this.marginals;
    for (let token = 0; token < states.length; token++) {
      const [at, state] = [token * columns, states[token]!];
      gradients[at + (state % POSITIONS)]! -= 1;
      if (state !== OUTSIDE) gradients[at + POSITIONS + Math.floor(state / POSITIONS)]! -= 1;
      let squared = 0;
      for (let column = 0; column < columns; column++) squared += gradients[at + column]! ** 2;
      if (squared < NEGLIGIBLE ** 2) continue;
      for (let slot = token * width; slot < (token + 1) * width; slot++) {
        if (features[slot] === 0) continue;
        const row = features[slot]! & (this.rows - 1);
        const rate = RATE / Math.sqrt((squaredGradients[row]! += squared));
        for (let column = 0; column < columns; column++)
          weights[row * columns + column]! -= rate * gradients[at + column]!;
      }
    }
  }

  /** The likely entities, and the `wanted` ones however unlikely they are. */
  opinionOn(features: Int32Array, wanted: readonly Entity[]): TaggerOpinion {
    const { columns, types } = this;
    const length = features.length / this.width;
    this.infer(features, 1 - DROPPED / 256);
    const { potentials, forward, backward } = this;
    const entities: LikelyEntity[] = [];
    const gap = types.length + 1;
    for (let start = 0; start < length; start++) {
      types.forEach((type, index) => {
        const ends = wanted.flatMap((each) => (each.start === start && each.type === type ? each.end : []));
        let open = forward[start * gap]!;
        for (let token = start; token < length; token++) {
          const [at, end] = [token * columns, token + 1];
          open *= potentials[at + POSITIONS + index]!;
          const probability = open * potentials[at + (token === start ? SINGLE : END)]! * backward[end * gap]!;
          if (probability > NEGLIGIBLE || ends.includes(end)) entities.push({ start, end, type, probability });
          open *= potentials[at + (token === start ? BEGIN : INSIDE)]!;
          if (open * backward[end * gap + 1 + index]! < NEGLIGIBLE && ends.every((each) => each <= end)) break;
        }
      });
    }
    const marginals = this.marginals.slice(0, length * columns);
    return { entities, outside: Array.from({ length }, (_, token) => marginals[token * columns]!), marginals };
  }

  private infer(features: Int32Array, scale: number): void {
    const { columns, width, weights } = this;
    const length = features.length / width;
    if (this.potentials.length < (length + 1) * columns) {
      const room = (): Float64Array<ArrayBuffer> => new Float64Array(2 * (length + 1) * columns);
      [this.potentials, this.marginals, this.forward, this.backward] = [room(), room(), room(), room()];
    }
    const potentials = this.potentials.fill(0, 0, length * columns);
    for (let token = 0, slot = 0; token < length; token++) {
      const at = token * columns;
      for (; slot < (token + 1) * width; slot++) {
        if (features[slot] === 0) continue;
        const row = (features[slot]! & (this.rows - 1)) * columns;
        for (let column = 0; column < columns; column++) potentials[at + column]! += weights[row + column]!;
      }
      for (let column = at; column < at + columns; column++) potentials[column] = Math.exp(scale * potentials[column]!);
    }
    this.sumForward(length);
    this.sumBackward(length);
  }

  /** Scales each token's potentials so that the masses at the gap after it add up to 1. */
  private sumForward(length: number): void {
    const { columns, potentials: p, forward } = this;
    const gap = this.types.length + 1;
    forward.fill(0, 0, gap)[0] = 1;
    for (let token = 0; token < length; token++) {
      const at = token * columns;
      const from = token * gap;
      const to = from + gap;
      let closed = forward[from]! * p[at + OUTSIDE]!;
      let total = 0;
      for (let type = 1; type < gap; type++) {
        const ofType = p[at + POSITIONS + type - 1]!;
        closed += ofType * (forward[from]! * p[at + SINGLE]! + forward[from + type]! * p[at + END]!);
        const open =
          token === length - 1 ? 0 : forward[from]! * p[at + BEGIN]! + forward[from + type]! * p[at + INSIDE]!;
        total += forward[to + type] = ofType * open;
      }
      total += forward[to] = closed;
      for (let index = 0; index < gap; index++) forward[to + index]! /= total;
      for (let position = 0; position < POSITIONS; position++) p[at + position]! /= total;
    }
  }

  private sumBackward(length: number): void {
    const { columns, potentials: p, forward, backward } = this;
    const gap = this.types.length + 1;
    const marginals = this.marginals.fill(0, 0, length * columns);
    backward.fill(0, length * gap, (length + 1) * gap)[length * gap] = 1;
    for (let token = length - 1; token >= 0; token--) {
      const at = token * columns;
      const from = token * gap;
      const to = from + gap;
      backward[from] = p[at + OUTSIDE]! * backward[to]!;
      marginals[at + OUTSIDE] = forward[from]! * backward[from];
      for (let type = 1; type < gap; type++) {
        const closing = p[at + POSITIONS + type - 1]! * backward[to]!;
        const staying = p[at + POSITIONS + type - 1]! * backward[to + type]!;
        const starting = p[at + SINGLE]! * closing + p[at + BEGIN]! * staying;
        backward[from] += starting;
        backward[from + type] = p[at + END]! * closing + p[at + INSIDE]! * staying;
        marginals[at + SINGLE]! += forward[from]! * p[at + SINGLE]! * closing;
        marginals[at + BEGIN]! += forward[from]! * p[at + BEGIN]! * staying;
        marginals[at + END]! += forward[from + type]! * p[at + END]! * closing;
        marginals[at + INSIDE]! += forward[from + type]! * p[at + INSIDE]! * staying;
        marginals[at + POSITIONS + type - 1] =
          forward[from]! * starting + forward[from + type]! * backward[from + type]!;
      }
    }
  }
}
