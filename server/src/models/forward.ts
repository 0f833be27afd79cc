import { allowsInt8, Session, type Hardware } from "../runtime/session";
import type { Tensor } from "../tensor/tensor";
import { floats, type Floats, type Values } from "../tensor/values";
import type { Batch } from "./batch";
import { Pass, type Weights } from "./pass";
import { TableRows } from "./tableRows";

/** Any text will do: it only shows which channels of an encoder stay far from zero. */
const PROBE = (
  "In May 2011 , the Bank of Norway and researchers from Kraków showed that human T cells bind the protein , " +
  "but nobody knows why it was not found earlier ( see below ) ."
).split(" ");

/** A function of a batch, compiled for a device with fixed weights. */
export class Forward {
  private constructor(
    private readonly pass: Pass,
    private readonly weights: Weights,
    private readonly session: Session,
  ) {}

  static async compile(
    formula: (pass: Pass) => Tensor,
    weights: Weights,
    hardware: Hardware,
    frozenIsCached = false,
  ): Promise<Forward> {
    const survey = new Pass({ frozenIsCached });
    formula(survey);
    // Built-in weights let the runtime repack them once. Embedding tables stay outside.
    const dense = [...survey.parameters.values()].filter((parameter) => !parameter.indexedBy);
    const constants = new Map(dense.map(({ name }) => [name, weights.get(name)!]));
    const rounds = allowsInt8(hardware) && !frozenIsCached && survey.roundable.size > 0;
    const centres = rounds ? await meanInputs(survey, weights, hardware) : undefined;
    const pass = new Pass({ frozenIsCached, constants, centres });
    const outputs = new Map([["result", formula(pass)]]);
    return new Forward(pass, weights, await Session.create({ inputs: pass.graphInputs, outputs }, hardware));
  }

  async run(batch: Batch): Promise<Floats> {
    return (await this.session.run(feedsOf(this.pass, this.weights, batch))).values.get("result")!;
  }

  dispose(): Promise<void> {
    return this.session.dispose();
  }
}

function feedsOf(pass: Pass, weights: Weights, batch: Batch): Map<string, Values> {
  const feeds = pass.feeds(batch);
  for (const { name, indexedBy } of pass.parameters.values()) {
    const rows = new TableRows();
    if (indexedBy) feeds.set(indexedBy, rows.use(feeds.get(indexedBy)!));
    feeds.set(name, indexedBy ? rows.read(weights.get(name)!) : weights.get(name)!);
  }
  return feeds;
}

/** The mean row that each roundable matrix is applied to in the probe sentence. */
async function meanInputs(pass: Pass, weights: Weights, hardware: Hardware): Promise<Weights> {
  const matrices = [...pass.roundable.keys()];
  const outputs = new Map([...pass.roundable].map(([matrix, x]) => [`input:${matrix}`, x]));
  const session = await Session.create({ inputs: pass.graphInputs, outputs }, hardware);
  const spans = PROBE.slice(1).map((_, start) => ({ sentence: 0, start, end: start + 2 }));
  const { values } = await session.run(feedsOf(pass, weights, { sentences: [PROBE], spans }));
  await session.dispose();
  return new Map(matrices.map((matrix) => [matrix, meanRow(values.get(`input:${matrix}`)!)]));
}

function meanRow({ data, shape }: Floats): Floats {
  const [rows, width] = shape as [number, number];
  const mean = new Float32Array(width);
  data.forEach((value, index) => (mean[index % width]! += value / rows));
  return floats(mean);
}
