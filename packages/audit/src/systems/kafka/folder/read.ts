import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { partitionName } from "topo-internal";
import type * as v from "valibot";
import { parseJson } from "../../../model/json";
import { PLAN, PLAN_FILE, STAGE, VERSION } from "./format";

/** A Kafka plan as its folder holds it. */
export interface StoredPlan extends Omit<v.InferOutput<typeof PLAN>, "stages"> {
  readonly stages: readonly v.InferOutput<typeof STAGE>["partitions"][];
}

/** `read` gives a file of the folder by its name, or undefined if there is none. */
export async function readPlanFolder(
  read: (name: string) => Promise<string | Uint8Array | undefined>,
  { folder = "." }: { folder?: string } = {},
): Promise<StoredPlan> {
  const refuse = (name: string, message: string) =>
    new TopoError("invalid-json", message, { file: `${folder}/${name}` });
  const damaged = (name: string) => (cause: string) =>
    refuse(name, `The plan is damaged: ${cause}. Make a new plan.`);
  async function jsonIn(name: string): Promise<{ version?: unknown } | null> {
    const input = await read(name);
    if (input === undefined) throw damaged(name)("this file is missing");
    try {
      return JSON.parse(typeof input === "string" ? input : decodeText(input));
    } catch {
      throw damaged(name)("this JSON is cut short or garbled");
    }
  }

  if ((await read(PLAN_FILE)) === undefined) {
    const message =
      (await read("expected.txt")) === undefined
        ? `There is no Kafka plan here, as ${PLAN_FILE} is missing. Give a folder that topo plan --out wrote.`
        : "An earlier release of topo wrote this plan. Its own run.sh still runs it or rolls it back, without topo. For topo apply, make a new plan.";
    throw new TopoError("cannot-read", message, { file: folder });
  }
  const json = await jsonIn(PLAN_FILE);
  if (typeof json?.version === "number" && json.version > VERSION) {
    throw refuse(
      PLAN_FILE,
      `A newer topo wrote this plan (version ${json.version}). Upgrade topo.`,
    );
  }
  const plan = parseJson(PLAN, json, damaged(PLAN_FILE));
  const listed = new Set(plan.partitions.map(({ name }) => name));
  const stages = [];
  for (const file of plan.stages) {
    const { partitions } = parseJson(STAGE, await jsonIn(file), damaged(file));
    const names = partitions.map(({ topic, partition }) => partitionName(topic, partition));
    const stranger = names.find((name) => !listed.has(name));
    if (stranger) throw damaged(file)(`${stranger} is not in ${PLAN_FILE}`);
    if (new Set(names).size < names.length) throw damaged(file)("a partition is in it twice");
    stages.push(partitions);
  }
  return { ...plan, stages };
}
