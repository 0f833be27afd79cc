export const deviceNames = ["auto", "cpu", "webgpu", "cuda", "dml", "coreml"] as const;

/** What a user may ask for. Only `auto` ever falls back. */
export type DeviceChoice = (typeof deviceNames)[number];

export type Device = Exclude<DeviceChoice, "auto">;

export interface ChosenDevice {
  readonly device: Device;
  /** Why this one, in words for a tooltip or a log. */
  readonly reason: string;
}

/** What a model spends its time on: the many small steps of an LSTM, large matrix products, or those in 8-bit integers. */
export const workloadNames = ["recurrent", "transformer", "frozen"] as const;
export type Workload = (typeof workloadNames)[number];

export interface ProbeRequest {
  readonly device: Device;
  /** Without one, the device is only checked. */
  readonly workload?: Workload;
  readonly threads: number;
}

export type ProbeResult = { readonly milliseconds: number } | { readonly failure: string };
