import protobuf from "protobufjs";

/** The fields of ONNX's messages that we write. Their numbers are fixed by the ONNX standard. */
const schema = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional string producer = 2; optional Graph graph = 7;
                  repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph { repeated Node nodes = 1; optional string name = 2; repeated Data initializers = 5;
                  repeated Port inputs = 11; repeated Port outputs = 12; }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string name = 3;
                 optional string operator = 4; repeated Attribute attributes = 5; optional string domain = 7; }
  message Attribute { optional string name = 1; optional float float = 2; optional int64 int = 3;
                      optional string text = 4; optional Graph graph = 6; repeated int64 ints = 8;
                      optional int32 kind = 20; }
  message Data { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8;
                 optional bytes bytes = 9; repeated Entry external = 13; optional int32 isExternal = 14; }
  message Entry { optional string key = 1; optional string value = 2; }
  message Port { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Dim dims = 1; }
  message Dim { optional int64 size = 1; optional string symbol = 2; }
`;

export const elementTypes = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;

/** Smaller constants stay in the graph, where the runtime reads shapes and axes from them. */
const LEAST_EXTERNAL_BYTES = 1024;

interface Initializer {
  readonly name: string;
  readonly type: number;
  readonly shape: readonly number[];
  bytes?: Uint8Array;
  external?: { key: string; value: string }[];
  isExternal?: 1;
}

export interface OnnxGraph {
  name: string;
  nodes: { readonly domain?: string; readonly [field: string]: unknown }[];
  initializers: Initializer[];
  inputs: object[];
  outputs: object[];
}

/** A bare number is an integer. */
export type Attribute = number | string | readonly number[] | { float: number } | { graph: OnnxGraph };

export function attributeMessage(name: string, value: Attribute): object {
  if (typeof value === "number") return { name, kind: 2, int: value };
  if (typeof value === "string") return { name, kind: 3, text: value };
  if ("float" in value) return { name, kind: 1, float: value.float };
  if ("graph" in value) return { name, kind: 5, graph: value.graph };
  return { name, kind: 7, ints: value };
}

/**
 * Takes the weights out of a graph, as ONNX's external data, since a protobuf message cannot reach 2 GB.
 * @returns The parts of each file that the graph then refers to.
 */
export function takeOutWeights(graph: OnnxGraph, fileOf: (constant: string) => string): Map<string, Uint8Array[]> {
  const files = new Map<string, Uint8Array[]>();
  for (const initializer of graph.initializers) {
    const { name, bytes } = initializer;
    if (!bytes || bytes.length < LEAST_EXTERNAL_BYTES) continue;
    const location = fileOf(name);
    const earlier = files.get(location) ?? [];
    const offset = earlier.reduce((end, { length }) => end + length, 0);
    const external = Object.entries({ location, offset, length: bytes.length }).map(([key, value]) => ({
      key,
      value: String(value),
    }));
    Object.assign(initializer, { bytes: undefined, external, isExternal: 1 });
    files.set(location, [...earlier, bytes]);
  }
  return files;
}

export function encodeModel(graph: OnnxGraph): Uint8Array {
  const extensions = new Set(graph.nodes.flatMap(({ domain }) => domain ?? []));
  const opsets = [{ domain: "", version: 20 }, ...[...extensions].map((domain) => ({ domain, version: 1 }))];
  const model = { irVersion: 9, producer: "nestling", graph, opsets };
  return protobuf.parse(schema).root.lookupType("Model").encode(model).finish();
}
