import { Tensor } from "../../tensor/tensor";
import { floats } from "../../tensor/values";
import type { TransformerSpec } from "../architecture";
import { largest, perBatch, sentenceLengths, type Batch } from "../batch";
import { Sequences } from "../layers/sequences";
import { PretrainedLayers, type Attending } from "../layers/transformerBlock";
import type { Pass } from "../pass";
import { disentangled, distanceEmbeddings } from "./disentangled";
import { layerMix } from "./layerMix";
import { reachMask, rotary } from "./rotary";
import type { WordPieces } from "./wordPieces";

/** The pieces of a batch, packed. */
interface Pieces {
  readonly ids: number[];
  readonly positions: number[];
  /** The packed row of each piece's word, and the piece's share of that word's vector. */
  readonly words: number[];
  readonly shares: number[];
  readonly lengths: number[];
  /** The packed row of each word's first piece. */
  readonly firsts: number[];
}

/** A pretrained encoder of any family. */
export class TransformerEncoder {
  private readonly piecesOf = perBatch((batch) => this.split(batch));
  private readonly lengthsOf = (batch: Batch): readonly number[] => this.piecesOf(batch).lengths;

  constructor(
    readonly spec: TransformerSpec,
    readonly wordPieces: WordPieces,
  ) {}

  /** The most pieces that a sequence's words may have. */
  get capacity(): number {
    return this.spec.config.positions - this.spec.config.firstPosition - 2;
  }

  /** How many layers above the embeddings are frozen with them. Undefined when everything trains. */
  get frozenLayers(): number | undefined {
    const { topLayers, config } = this.spec;
    return topLayers === undefined ? undefined : Math.max(0, config.layers - topLayers);
  }

  /** The numbers in a row of the frozen part. */
  get frozenWidth(): number {
    const { mixesLayers, config } = this.spec;
    return mixesLayers ? config.layers * config.width : config.width;
  }

  /** The vectors of the words after each layer that trains, preceded by the input of the first. */
  words(pass: Pass): Tensor[] {
    if (this.spec.mixesLayers) return [layerMix(pass, this.frozenPart(pass), this.spec.config.layers)];
    const states = this.states(pass);
    const top = new PretrainedLayers(pass, this.spec).output(states.at(-1)!);
    return states.with(-1, top).map((pieces) => this.meanOfPieces(pass, pieces));
  }

  /** The states of the pieces after each layer that trains, preceded by the input of the first. */
  states(pass: Pass): Tensor[] {
    const { frozenLayers, spec } = this;
    const first = frozenLayers === undefined ? this.embeddings(pass) : this.frozenPart(pass);
    return this.climb(pass, first, frozenLayers ?? 0, spec.config.layers);
  }

  /**
   * What never changes, so that training computes it once: the pieces as the frozen layers leave them or, for a mix,
   * each word's first piece after every layer.
   */
  frozenPart(pass: Pass): Tensor {
    const { mixesLayers } = this.spec;
    if (pass.options.frozenIsCached) {
      return pass.floatInput("frozen", [mixesLayers ? "words" : "pieces", this.frozenWidth], (batch) => batch.frozen!);
    }
    const states = this.climb(pass, this.embeddings(pass), 0, this.frozenLayers!);
    if (!mixesLayers) return states.at(-1)!;
    const firsts = pass.indexes("words.firstPiece", "words", (batch) => this.piecesOf(batch).firsts);
    const layers = new PretrainedLayers(pass, this.spec);
    return Tensor.concat(states.slice(1).map((layer) => layers.output(layer.gatherRows(firsts))));
  }

  /** The rows of the frozen part that each sentence of a batch has. */
  frozenRows(batch: Batch): readonly number[] {
    return this.spec.mixesLayers ? sentenceLengths(batch) : this.lengthsOf(batch);
  }

  private meanOfPieces(pass: Pass, states: Tensor): Tensor {
    const shares = pass.column("pieces.share", "pieces", (batch) => this.piecesOf(batch).shares);
    const words = pass.indexes("pieces.word", "pieces", (batch) => this.piecesOf(batch).words);
    return states.mul(shares).scatterRows(words, "words");
  }

  private embeddings(pass: Pass): Tensor {
    const { config } = this.spec;
    const layers = new PretrainedLayers(pass, this.spec);
    const lookUp = (kind: string, rows: number, idsOf: (pieces: Pieces) => number[]): Tensor => {
      const name = `embeddings.${kind}_embeddings.weight`;
      const table = { name, shape: [rows, config.width], source: { pretrained: name } } as const;
      return pass.embed(table, "pieces", (batch) => idsOf(this.piecesOf(batch)));
    };
    let sum = lookUp("word", config.vocabulary, ({ ids }) => ids);
    if (config.tokenTypes > 0) {
      const types = layers.weight("embeddings.token_type_embeddings.weight", config.tokenTypes, config.width);
      sum = sum.add(types.slice(0, 0, 1));
    }
    if (!config.disentangled && !config.modern) {
      sum = sum.add(lookUp("position", config.positions, ({ positions }) => positions));
    }
    return layers.dropout(layers.layerNorm("embeddings.LayerNorm", sum));
  }

  private climb(pass: Pass, input: Tensor, from: number, to: number): Tensor[] {
    const layers = new PretrainedLayers(pass, this.spec);
    const sequences = new Sequences(pass, "pieces", "sentences", this.lengthsOf);
    const states = [input];
    for (let layer = from; layer < to; layer++) {
      const pieces = { x: states.at(-1)!, sequences };
      states.push(layers.block(layer, { queries: pieces, context: pieces, ...this.placing(pass, sequences, layer) }));
    }
    return states;
  }

  /** Which pieces a layer's attention sees, and how it learns their positions. */
  private placing(pass: Pass, sequences: Sequences, layer: number): Pick<Attending, "mask" | "positioning"> {
    const { config } = this.spec;
    const mask = sequences.mask().reshape([sequences.count, 1, 1, sequences.longest]);
    if (config.disentangled) {
      // All layers share the distances, so those that train above frozen ones need a copy.
      const prefix = layer >= (this.frozenLayers ?? Infinity) ? "top." : "";
      const owner = new PretrainedLayers(pass, this.spec, prefix);
      const P = pass.once(`${prefix}distances`, () =>
        distanceEmbeddings(pass, owner, config.disentangled!, this.lengthsOf),
      );
      return { mask, positioning: disentangled(pass, owner.dropout(P), sequences, this.lengthsOf) };
    }
    if (!config.modern) return { mask };

    const { theta, reach } = config.modern[layer]!;
    const positions = pass.indexes("pieces.position", "pieces", (batch) => this.piecesOf(batch).positions);
    const positioning = rotary(pass, config, theta, positions);
    if (reach === undefined) return { mask, positioning };
    const steps = pass.floatInput("pieces.step", [sequences.longest], (batch) =>
      floats([...Array(largest(this.lengthsOf(batch))).keys()]),
    );
    return { mask: pass.once(`reach.${reach}`, () => mask.add(reachMask(steps, reach))), positioning };
  }

  private split(batch: Batch): Pieces {
    const pieces: Pieces = { ids: [], positions: [], words: [], shares: [], lengths: [], firsts: [] };
    let wordRow = 0;
    for (const sentence of batch.sentences) {
      let length = 0;
      const add = (id: number, word: number, share: number): void => {
        pieces.ids.push(id);
        pieces.positions.push(this.spec.config.firstPosition + length++);
        pieces.words.push(word);
        pieces.shares.push(share);
      };
      add(this.wordPieces.opening, 0, 0);
      for (const word of sentence) {
        const ids = this.wordPieces.of(word);
        pieces.firsts.push(pieces.ids.length);
        for (const id of ids) add(id, wordRow, 1 / ids.length);
        wordRow++;
      }
      add(this.wordPieces.closing, 0, 0);
      pieces.lengths.push(length);
    }
    return pieces;
  }
}
