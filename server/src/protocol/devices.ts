export const deviceNames = ["auto", "cpu", "webgpu", "cuda", "dml", "coreml"] as const;

/** What a user may ask for. Only `auto` ever falls back. */
export type DeviceChoice = (typeof deviceNames)[number];

export type Device = Exclude<DeviceChoice, "auto">;

export interface ChosenDevice {
  readonly device: Device;
  /** Why this one, in words for a tooltip or a log. */
  readonly reason: string;
}
