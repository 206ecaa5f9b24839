import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { partitionName } from "topo-internal";
import type * as v from "valibot";
import { damagedPlan, parsePlanFile } from "../../../model/json";
import { PLAN, PLAN_FILE, STAGE, VERSION } from "./format";

/** The log directories that a file chooses for a partition, each with its broker. */
type ChosenDirs = readonly (readonly [broker: number, path: string])[];

interface StoredMove {
  readonly topic: string;
  readonly partition: number;
  readonly replicas: readonly number[];
  readonly logDirs?: ChosenDirs;
  /** From the stage's rollback file. */
  readonly oldLogDirs?: ChosenDirs;
}

/** A Kafka plan as its folder holds it. */
export interface StoredPlan extends Omit<v.InferOutput<typeof PLAN>, "stages"> {
  readonly stages: readonly (readonly StoredMove[])[];
}

/** `read` gives a file of the folder by its name, or undefined if there is none. */
export async function readPlanFolder(
  read: (name: string) => Promise<string | Uint8Array | undefined>,
  { folder = "." }: { folder?: string } = {},
): Promise<StoredPlan> {
  const input = await read(PLAN_FILE);
  if (input === undefined) {
    const message =
      (await read("expected.txt")) === undefined
        ? `There is no Kafka plan here, as ${PLAN_FILE} is missing. Give a folder that topo plan --out wrote.`
        : "An earlier release of topo wrote this plan. Its own run.sh still runs it or rolls it back, without topo. For topo apply, make a new plan.";
    throw new TopoError("cannot-read", message, { file: folder });
  }
  const plan = parsePlanFile(PLAN, input, { file: `${folder}/${PLAN_FILE}`, newest: VERSION });
  const listed = new Set(plan.partitions.map(({ name }) => name));
  async function movesIn(file: string): Promise<Map<string, StoredMove>> {
    const moves = new Map<string, StoredMove>();
    const damaged = damagedPlan(`${folder}/${file}`);
    const { partitions } = parsePlanFile(STAGE, await read(file), { file: `${folder}/${file}` });
    for (const { log_dirs: dirs, ...move } of partitions) {
      const name = partitionName(move.topic, move.partition);
      if (!listed.has(name)) throw damaged(`${name} is not in ${PLAN_FILE}`);
      if (moves.has(name)) throw damaged("a partition is in it twice");
      if (dirs && dirs.length !== move.replicas.length)
        throw damaged(`${name} does not have one of "log_dirs" for each replica`);
      const chosen = dirs?.map((dir, at) => [move.replicas[at]!, dir] as const);
      moves.set(name, { ...move, logDirs: chosen?.filter(([, dir]) => dir !== "any") });
    }
    return moves;
  }
  const stages: StoredMove[][] = [];
  for (const file of plan.stages) {
    const moves = await movesIn(file);
    const old = plan.version > 1 ? await movesIn(file.replace("stage", "rollback")) : undefined;
    stages.push(
      Array.from(moves, ([name, move]) => ({ ...move, oldLogDirs: old?.get(name)?.logDirs })),
    );
  }
  if (plan.retired) return { ...plan, stages };
  // In the first folders, only the summary tells that a lower replication factor was asked for.
  const summary = await read("summary.txt");
  const lowers = summary === undefined || / to delete\./.test(decodeText(summary));
  return { ...plan, replication: lowers ? 1 : undefined, stages };
}
