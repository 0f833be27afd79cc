import { z } from "zod";
import { deviceNames } from "../protocol/devices";
import type { Settings } from "../protocol/editor";

const schema = z.object({
  author: z.string().catch(""),
  device: z.enum(deviceNames).catch("auto"),
  nodePath: z.string().catch(""),
  threads: z.int().nonnegative().catch(0),
  threshold: z.number().min(0).max(1).nullable().catch(null),
  suggestionLimit: z.int().nonnegative().catch(300),
  showProse: z.boolean().catch(true),
});

/** Editors pass on whatever the user typed. A setting that is missing or invalid takes its default. */
export function parseSettings(section: unknown): Settings {
  return schema.safeParse(section).data ?? schema.parse({});
}
