import { TopoError } from "@topo/core";
import { planMoves, type ReplicaSet, type Move as SetMove } from "@topo/placement";
import { byteSize, counted, sum } from "topo-internal";
import { textIn } from "../../bytes/bytes";
import { isSilent, namesOf } from "../../model/host";
import { type LayoutDoubt, type Problem, Problems, problemsThatApply } from "../../model/problem";
import type { Words } from "../../model/report";
import { selectHosts } from "../../model/selection";
import type { Source } from "../../model/system";
import { loadChanges } from "../../plan/loads";
import {
  type ChangePlan,
  DEFAULT_LIMIT,
  type Leftover,
  type Move,
  type PlanOptions,
  pastLimit,
  type RepairOptions,
  type RepairPlan,
} from "../../plan/plan";
import { treeOf } from "../../plan/tree";
import { HOSTS_BEHIND, talliedDoubt } from "../../scan/doubts";
import { Layouts } from "../../scan/layouts";
import { requireRacks, type Scan, scanCluster } from "../../scan/scan";
import { warningsOf } from "../../scan/warnings";

export interface RecordsOptions extends PlanOptions {
  /** The copies that every record should have afterwards, whatever its own `replication`. */
  readonly replication?: number;
}

export interface RecordsPlan extends ChangePlan {
  readonly words: Words;
  /** `set` is the record's id, and `group` its group. */
  readonly moves: readonly SetMove[];
  /** Copies to delete once the moves are made. */
  readonly dropped: readonly (Pick<SetMove, "set" | "group"> & { readonly from: string })[];
}

async function setsOf(scan: Scan) {
  const layouts = new Layouts(scan.cluster);
  const sets: ReplicaSet[] = [];
  const doubts: (LayoutDoubt | undefined)[] = [];
  let group = "";
  await scan.reread({
    file({ view, start, end }) {
      group = textIn(view, start, end);
    },
    block(block) {
      const holders = block.holders(scan.cluster.hosts);
      doubts.push(scan.rules.doubtAbout(layouts.tallyOf(block).layout));
      sets.push({
        id: block.name(),
        hosts: namesOf(holders),
        lagging: namesOf(holders.filter(isSilent)),
        size: block.bytes,
        replication: Math.max(1, block.target),
        group: group || undefined,
      });
    },
  });
  return { sets, doubts };
}

/** With no change in `options`, it only restores the policy. */
export async function changeRecords(source: Source, options: RecordsOptions): Promise<RecordsPlan> {
  const { drain = [], replication, tolerance } = options;
  const balance = options.balance?.map((measure) => {
    if (measure === "replicas" || measure === "leaders" || measure === "bytes") return measure;
    throw new TopoError("invalid-option", `Records do not tell enough to \`balance\` ${measure}.`);
  });
  const scan = await scanCluster(source, options);
  const { cluster, rules, system } = scan;
  if (drain.length === 0 && !replication && !balance) requireRacks(scan);
  const { sets, doubts } = await setsOf(scan);
  const { name: policy, options: policyOptions } = rules.policyFor(false);
  const change = { drain: namesOf(selectHosts(cluster, drain)), replication, balance, tolerance };
  const plan = planMoves(treeOf(scan, scan.targets), { ...policyOptions, ...change, policy, sets });

  // What the audit doubts stays in doubt, unless the plan takes the record off the hosts behind it.
  const after = new Map(plan.changes.map(({ index, hosts }) => [index, hosts]));
  const byName = new Map(cluster.hosts.map((host) => [host.name, host]));
  const left = new Problems<LayoutDoubt>();
  const needsRacks = cluster.hasRacks() || drain.length === 0;
  for (const [index, doubt] of doubts.entries()) {
    if (!doubt || (doubt === "unplaced-hosts" && !needsRacks)) continue;
    const { id, group = "", hosts } = sets[index]!;
    const holders = (after.get(index) ?? hosts).map((name) => byName.get(name as string)!);
    const behind = holders.filter(HOSTS_BEHIND[doubt]);
    if (after.has(index) && behind.length === 0) continue;
    const example = () => ({ file: group, block: id });
    const tally = left.add(doubt, example);
    for (const host of behind) tally.addHost(host.id, example);
  }
  const obstacles: Problem[] = [
    ...plan.obstacles.map(({ code, message, count, hosts, sets: [block = ""], groups }) => {
      const file = groups?.[0] ?? "";
      return { code, message, blocks: count, hosts, examples: [{ file, block }] };
    }),
    ...left.list((code, tally) => talliedDoubt(cluster, code, tally)),
  ];
  const loads = new Map(plan.hosts.map((host) => [host.name, host]));
  return {
    system: system.name,
    words: system.words,
    feasible: obstacles.length === 0,
    bytes: plan.bytes,
    lowerBound: plan.lowerBound,
    moves: plan.moves,
    dropped: plan.changes.flatMap(({ id, index, dropped }) =>
      dropped.map((from) => ({ set: id, group: sets[index]!.group, from })),
    ),
    obstacles,
    ...loadChanges(scan, ({ name }) => loads.get(name)!),
    warnings: [
      ...warningsOf(scan),
      ...problemsThatApply([
        [
          "fewer-racks",
          plan.narrowed > 0,
          `${counted(plan.narrowed, system.words.block)} will end on fewer racks or data centres than now, or will depend on one of them, since too few remain.`,
        ],
      ]),
    ],
  };
}

export async function repairRecords(source: Source, options: RepairOptions): Promise<RepairPlan> {
  const plan = await changeRecords(source, options);
  const { system, words, lowerBound, obstacles, warnings } = plan;
  const locations = new Map(plan.hosts.map(({ name, location }) => [name, location]));
  const all = plan.moves.map(({ set, group = "", from, to, bytes }): Move => {
    const kind = from === undefined ? "copy" : "move";
    return { file: group, block: set, kind, from, to, toLocation: locations.get(to)!, bytes };
  });
  const moves = all.slice(0, options.limit ?? DEFAULT_LIMIT);
  const leftovers: Leftover[] = [
    ...obstacles.map(({ code, message, blocks = 0, examples }) => ({
      code,
      message,
      blocks,
      example: examples![0]!,
    })),
    ...pastLimit(all.slice(moves.length).map(({ file, block }) => ({ file, block }))),
  ];
  const bytes = sum(moves.map((move) => move.bytes));
  const files = [...new Set(moves.map(({ file }) => file))];
  const complete = leftovers.length === 0;
  return { complete, system, words, lowerBound, bytes, moves, files, leftovers, warnings };
}

export function recordsSummary({ feasible, obstacles, moves, dropped, bytes }: RecordsPlan) {
  const work: string[] = [];
  if (moves.length > 0)
    work.push(`${counted(moves.length, "replica")} to copy (${byteSize(bytes)}).`);
  if (dropped.length > 0) work.push(`${counted(dropped.length, "replica")} to delete.`);
  if (feasible) return work.length > 0 ? work : ["Nothing to move."];
  const reasons = obstacles.map(({ message }) => message);
  return ["NOT FEASIBLE: the change cannot be made in full.", ...reasons, ...work];
}
