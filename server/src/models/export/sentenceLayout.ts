import { Integers } from "../../tensor/onnx/integers";
import type { GraphWriter } from "../../tensor/onnx/writer";
import { Tensor } from "../../tensor/tensor";
import type { Shape } from "../../tensor/shape";
import type { Architecture, TransformerConfig } from "../architecture";
import { BOUNDARY } from "../encoders/characters";
import { bucketsUpTo } from "../encoders/disentangled";
import { MASKED } from "../layers/sequences";

/** By the name of the model's input that each stands in for. */
type Layout = Record<string, Integers>;

/**
 * A model's graph takes many index arrays that say how a batch is laid out. For one sentence they all follow from
 * its ids, so an exported graph computes them itself and asks its user for the ids alone.
 */
export function sentenceLayout(writer: GraphWriter, architecture: Architecture): Layout {
  const { transformer, words, characters, head } = architecture;
  const input = (name: string, shape: Shape): Integers => {
    writer.addInput(Tensor.input(name, shape, "int32"), name);
    return new Integers(writer, name).cast("int64");
  };

  const layout: Layout = {};
  let length: Integers | undefined;
  if (transformer) {
    const [ids, wordOfPiece] = [input("piece_ids", ["piece"]), input("piece_words", ["piece"])];
    length = wordOfPiece.apply("ReduceMax", [], { keepdims: 0 }).plus(1);
    Object.assign(layout, pieceLayout(ids, wordOfPiece, transformer.config.firstPosition));
    if (transformer.config.disentangled) Object.assign(layout, distanceLayout(writer, ids.size(), transformer.config));
  }
  if (words) {
    layout["words.embedding.ids"] = input("word_ids", ["word"]);
    length = layout["words.embedding.ids"].size();
  }
  if (characters) Object.assign(layout, characterLayout(input("character_ids", ["word", "character"])));

  const maxWidth = length!.atMost(head.maxSpanWidth);
  Object.assign(layout, oneSequence("words", length!.range()), spanLayout(length!, maxWidth, head.widthEmbeddings));
  return head.name === "dspert" ? { ...layout, ...wideSpanLayout(length!, maxWidth, layout) } : layout;
}

function oneSequence(name: string, positions: Integers): Layout {
  const reversed = positions.size().minus(1).minus(positions);
  return {
    [`${name}.padded`]: positions.withAxis(0),
    [`${name}.packed`]: positions,
    [`${name}.mask`]: positions.times(0).withAxis(0),
    [`${name}.forward.padded`]: positions.withAxis(1),
    [`${name}.forward.packed`]: positions,
    [`${name}.backward.padded`]: reversed.withAxis(1),
    [`${name}.backward.packed`]: reversed,
  };
}

/** @param wordOfPiece −1 for the opening and closing pieces. */
function pieceLayout(ids: Integers, wordOfPiece: Integers, firstPosition: number): Layout {
  const positions = ids.size().range();
  const siblings = wordOfPiece.withAxis(1).equals(wordOfPiece).sum(1).reshape(-1);
  const isInWord = wordOfPiece.plus(1).atMost(1);
  const isFirst = wordOfPiece.at(positions.minus(1).atLeast(0)).below(wordOfPiece);
  return {
    ...oneSequence("pieces", positions),
    "embeddings.word_embeddings.weight.ids": ids,
    "embeddings.position_embeddings.weight.ids": positions.plus(firstPosition),
    "words.firstPiece": isFirst.withAxis(0).whereSet()[1],
    "pieces.position": positions,
    "pieces.step": positions,
    "pieces.word": wordOfPiece.atLeast(0),
    "pieces.share": isInWord.cast("float32").apply("Div", [siblings.cast("float32")]),
  };
}

/** DeBERTa's distances between T pieces. */
function distanceLayout(writer: GraphWriter, T: Integers, { positions, disentangled }: TransformerConfig): Layout {
  const buckets = new Integers(writer, writer.integers(bucketsUpTo(positions, disentangled!)));
  const count = T.times(2).minus(1);
  const [i, j] = [T.range().withAxis(1), T.range()];
  const distance = i.minus(j).plus(T).minus(1);
  return {
    "distances.bucket": buckets.at(count.range().plus(positions).minus(T)),
    "distances.query": i.times(count).plus(distance).withAxis(0),
    "distances.key": j.times(count).plus(distance).withAxis(0),
  };
}

/** @param ids A row for each word, filled up with the boundary's id. */
function characterLayout(ids: Integers): Layout {
  const [words, width] = [ids.size(0).range(), ids.size(1)];
  const columns = width.range();
  const shifted = (by: number): Integers => {
    const inside = columns.plus(by).atLeast(0).atMost(width.minus(1));
    return ids
      .at(inside, 1)
      .minus(BOUNDARY)
      .times(inside.equals(columns.plus(by)))
      .plus(BOUNDARY);
  };
  const last = width.minus(1).minus(ids.equals(BOUNDARY).sum(1));
  return {
    "characters.trigrams": shifted(-1).beside(ids, shifted(1)).reshape(-1, 3),
    "characters.padded": columns.atMost(last).plus(words.withAxis(1).times(width)),
    "characters.mask": ids.equals(BOUNDARY).times(MASKED),
    "words.spelling": words,
  };
}

function spanLayout(length: Integers, maxWidth: Integers, widthEmbeddings: number): Layout {
  const [first, extra] = length.range().withAxis(1).plus(maxWidth.range()).below(length).whereSet();
  return {
    "spans.first": first,
    "spans.last": first.plus(extra),
    "spans.width": extra.atMost(widthEmbeddings - 1),
    "spans.cell": first.times(length).plus(first).plus(extra),
    "spans.pooled": extra.times(length).plus(first),
  };
}

/** DSpERT's spans of two words or more, in runs of one width. A one-word sentence lists that word. */
function wideSpanLayout(length: Integers, maxWidth: Integers, layout: Layout): Layout {
  const leastExtra = length.minus(1).atMost(1);
  const runs = maxWidth.minus(leastExtra).range();
  const runLengths = length.minus(leastExtra).minus(runs);
  const runStarts = runLengths.sumsBefore();
  const [run, start] = length.range().below(runLengths.withAxis(1)).whereSet();
  const extra = run.plus(leastExtra);

  const step = length.minus(leastExtra).range().withAxis(1).atMost(runLengths.minus(1));
  const offset = length.range().minus(start.withAxis(1));
  const isOutside = offset.below(0).plus(extra.withAxis(1).below(offset));
  const spanExtra = layout["spans.last"]!.minus(layout["spans.first"]!);
  return {
    ...oneSequence("wide", start.size().range()),
    "wide.pooled": extra.times(length).plus(start),
    "wide.mask": isOutside.times(MASKED).withAxis(0).withAxis(0),
    "runs.forward.padded": runStarts.plus(step),
    "runs.forward.packed": start.times(runs.size()).plus(run),
    "runs.backward.padded": runStarts.plus(runLengths).minus(1).minus(step),
    "runs.backward.packed": runLengths.at(run).minus(1).minus(start).times(runs.size()).plus(run),
    "spans.isWide": spanExtra.atMost(1),
    "spans.wide": runStarts.at(spanExtra.minus(1).atLeast(0)).plus(layout["spans.first"]!).times(spanExtra.atMost(1)),
  };
}
