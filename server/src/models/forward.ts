import { Session, type Hardware } from "../runtime/session";
import type { Tensor } from "../tensor/tensor";
import type { Floats } from "../tensor/values";
import type { Batch } from "./batch";
import { Pass, type Weights } from "./pass";
import { TableRows } from "./tableRows";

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
    const pass = new Pass({ frozenIsCached, constants: new Map(dense.map(({ name }) => [name, weights.get(name)!])) });
    const outputs = new Map([["result", formula(pass)]]);
    return new Forward(pass, weights, await Session.create({ inputs: pass.graphInputs, outputs }, hardware));
  }

  async run(batch: Batch): Promise<Floats> {
    const feeds = this.pass.feeds(batch);
    for (const { name, indexedBy } of this.pass.parameters.values()) {
      const rows = new TableRows();
      feeds.set(indexedBy!, rows.use(feeds.get(indexedBy!)!));
      feeds.set(name, rows.read(this.weights.get(name)!));
    }
    return (await this.session.run(feeds)).values.get("result")!;
  }

  dispose(): Promise<void> {
    return this.session.dispose();
  }
}
