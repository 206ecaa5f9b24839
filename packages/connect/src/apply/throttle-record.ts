import { TopoError } from "@topo/core";
import * as v from "valibot";
import { DISK_THROTTLE_KEY, THROTTLE_KEYS } from "../kafka/cluster";

const RECORD = v.object({
  version: v.literal(1),
  clusterId: v.optional(v.string()),
  settings: v.array(
    v.object({
      owner: v.picklist(["broker", "topic"]),
      name: v.string(),
      key: v.picklist([...THROTTLE_KEYS.broker, ...THROTTLE_KEYS.topic, DISK_THROTTLE_KEY]),
      /** The operator's own value. */
      found: v.optional(v.string()),
      /** Every value that topo may have put in its place. */
      written: v.array(v.string()),
    }),
  ),
});

/** The throttles that a run must put back. It is saved before any of them is changed. */
export type ThrottleRecord = v.InferOutput<typeof RECORD>;
export type Setting = ThrottleRecord["settings"][number];

export function readThrottleRecord(text: string, { file }: { file?: string } = {}): ThrottleRecord {
  try {
    return v.parse(RECORD, JSON.parse(text));
  } catch (cause) {
    const message =
      "This record of the throttles to restore is damaged, or from a newer topo. Check the cluster's throttles by hand, then delete it.";
    throw new TopoError("invalid-json", message, { file, cause });
  }
}
