import type { HeadName } from "../protocol/runs";
import { Tensor } from "../tensor/tensor";
import type { Architecture } from "./architecture";
import { characterEncoder } from "./encoders/characters";
import { layerMixPenalty } from "./encoders/layerMix";
import { TransformerEncoder } from "./encoders/transformer";
import type { WordPieces } from "./encoders/wordPieces";
import { wordEncoder } from "./encoders/words";
import { biaffine } from "./heads/biaffine";
import { crf } from "./heads/crf";
import { dspert } from "./heads/dspert";
import type { Encoded, Head, Scores } from "./heads/head";
import { spert } from "./heads/spert";
import { biLstm } from "./layers/biLstm";
import { dropout } from "./layers/dropout";
import { Sequences } from "./layers/sequences";
import { Pass, type Parameter } from "./pass";
import { windowsOf, type Window } from "./windows";

const heads: Record<HeadName, Head> = { biaffine, spert, dspert, crf };

/** Word vectors, a BiLSTM over them, and a head. It holds formulas, and no weights. */
export class Model {
  readonly transformer?: TransformerEncoder;
  private readonly shallowEncoders: ((pass: Pass) => Tensor)[] = [];

  constructor(
    readonly architecture: Architecture,
    wordPieces?: WordPieces,
  ) {
    const { transformer, words, characters } = architecture;
    if (transformer) this.transformer = new TransformerEncoder(transformer, wordPieces!);
    if (words) this.shallowEncoders.push(wordEncoder(words));
    if (characters) this.shallowEncoders.push(characterEncoder(characters));
  }

  /** Whether it tags words instead of classifying spans. */
  get isTagger(): boolean {
    return this.architecture.head.name === "crf";
  }

  /** Every parameter, frozen or not. */
  parameters(): Parameter[] {
    const pass = new Pass();
    this.scores(pass);
    return [...pass.parameters.values()];
  }

  windows(words: readonly string[]): Window[] {
    const { transformer } = this;
    return windowsOf(words, (word) => transformer?.wordPieces.of(word).length ?? 0, transformer?.capacity ?? 0);
  }

  scores(pass: Pass): Scores {
    return heads[this.architecture.head.name](pass, this.encode(pass), this.architecture);
  }

  /** Summed over the batch. A masked span is simply not among the batch's spans. */
  loss(pass: Pass): Tensor {
    const { logits, loss } = this.scores(pass);
    const targets = pass.floatInput("targets", logits.shape, (batch) => batch.targets!);
    const misfit = loss?.(targets) ?? logits.logSoftmax().mul(targets).total().mul(-1);
    return this.transformer?.spec.mixesLayers ? misfit.add(layerMixPenalty(pass)) : misfit;
  }

  private encode(pass: Pass): Encoded {
    const { transformer, architecture } = this;
    const layers = transformer?.words(pass) ?? [];
    let h = Tensor.concat([...layers.slice(-1), ...this.shallowEncoders.map((encoder) => encoder(pass))]);
    const { width, layers: depth, dropout: rate } = architecture.lstm;
    for (let layer = 0; layer < depth; layer++) {
      h = biLstm(pass, `lstm.${layer}`, dropout(pass, h, rate), Sequences.ofWords(pass), width);
    }
    return { h, layers };
  }
}
