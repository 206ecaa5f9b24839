import { byteSize, counted, duration, grouped, printable, someOf } from "topo-internal";
import { hostLabels } from "../../../model/host-labels";
import type { HdfsPlan, Maintenance } from "./plan";

/** Words a list of a plan's hosts as `2 hosts (dn1, dn2)`. */
export function hostNamer({ hosts }: HdfsPlan): (names: readonly string[]) => string {
  const labels = hostLabels({ hosts });
  return (names) =>
    `${counted(names.length, "host")} (${someOf(names.map((name) => labels.get(name)!))})`;
}

function newcomersOf(plan: HdfsPlan, newcomers: NonNullable<HdfsPlan["newcomers"]>): string {
  const sizes = newcomers.flatMap(({ capacity }) => capacity ?? []).sort((a, b) => a - b);
  const range = [
    ...new Set([sizes[0], sizes.at(-1)].flatMap((size) => (size ? byteSize(size) : []))),
  ];
  const size = range.length > 0 ? `, taken to hold ${range.join(" to ")} each` : "";
  return `${hostNamer(plan)(newcomers.map(({ name }) => name))} that only the table lists${size}`;
}

function verdictOn(plan: HdfsPlan): string {
  const { feasible, drained, bytes, balancer, maintenance, spaceJudged } = plan;
  if (balancer) {
    if (balancer.isUnsure) return "The listing does not show whether the balancer may run.";
    if (!feasible) return "The balancer cannot even out this cluster.";
    const goal = `within ${balancer.threshold}% of ${balancer.byDataCentre ? "its data centre's" : "the"} average${balancer.countsOtherUse ? ", counting non-DFS use" : ""}`;
    return bytes > 0 ? `The balancer can bring every host ${goal}.` : `Every host is ${goal}.`;
  }
  const subject = hostNamer(plan)(maintenance?.hosts ?? drained);
  if (feasible && !maintenance && plan.decommissioned?.length === drained.length)
    return `Nothing to do: the decommission of ${subject} is already complete.`;
  const added = plan.newcomers && newcomersOf(plan, plan.newcomers);
  if (!feasible) {
    const refused = maintenance ? `put ${subject} into maintenance` : `decommission ${subject}`;
    return `NO, do not ${refused}${added ? `, even with ${added}` : ""}.`;
  }
  const proviso = added ? ` That rests on ${added}, so add them first.` : "";
  if (!spaceJudged) {
    return `The policy allows ${maintenance ? "maintenance of" : "decommissioning"} ${subject}, but space is unchecked.${proviso}`;
  }
  return maintenance
    ? `YES, ${subject} can go into maintenance for ${duration(maintenance.seconds)}.${proviso}`
    : `YES, ${subject} can be decommissioned.${proviso}`;
}

function workOf({ replicas, bytes, lowerBound, stages, seconds, balancer }: HdfsPlan): string {
  if (bytes === 0 && replicas === 0) return "Nothing to copy.";
  const time =
    seconds === undefined ? "" : ` At the throttle, that takes at least ${duration(seconds)}.`;
  if (balancer) return `At least ${byteSize(bytes)} to move.${time}`;
  const staged = stages.length > 1 ? `, in ${stages.length} stages` : "";
  return `${counted(replicas, "replica")} (${byteSize(bytes)}) to copy${staged}. The lower bound is ${grouped(lowerBound)}.${time}`;
}

function maintenanceLines(plan: HdfsPlan, { leastLive, worstHost, worstRack }: Maintenance) {
  const { feasible, replicas, bytes } = plan;
  if (!feasible) return [];
  const work = replicas > 0 ? `${counted(replicas, "replica")} (${byteSize(bytes)})` : "Nothing";
  const costs = [
    worstHost &&
      `the host ${hostLabels(plan).get(worstHost.name)} (${counted(worstHost.blocks, "block")})`,
    worstRack && `the rack ${worstRack.name} (${counted(worstRack.blocks, "block")})`,
  ].filter((cost) => cost !== undefined);
  return [
    `${work} to copy first. The NameNode waits until each block has ${counted(leastLive, "live replica")} elsewhere (dfs.namenode.maintenance.replication.min).`,
    costs.length > 0
      ? `Meanwhile, one more failure could make blocks unreadable until these hosts return. The worst would be ${costs.join(" or ")}.`
      : "Meanwhile, the failure of one more host or rack would cost no more than it does today.",
    "When the time is up, the NameNode copies all the blocks of a host that is still down.",
  ];
}

export function hdfsSummary(plan: HdfsPlan): string[] {
  const { spaceJudged, obstacles, balancer, maintenance, bytes, keepOn = [] } = plan;
  const { drained, decommissioned = [], hosts } = plan;
  const isPartlyDone = decommissioned.length > 0 && decommissioned.length < drained.length;
  const isReported = hosts.some(({ before }) => before.fullness !== undefined);
  const assumption = balancer ? ", and all hosts are taken to be the same size" : "";
  return [
    verdictOn(plan),
    ...(keepOn.length > 0
      ? [
          `Do not switch off ${hostNamer(plan)(keepOn)}: HDFS may need them for more than their blocks. See the warning.`,
        ]
      : []),
    ...(isPartlyDone ? [`Already decommissioned: ${hostNamer(plan)(decommissioned)}.`] : []),
    ...obstacles.map(({ message }) => message),
    ...(maintenance ? maintenanceLines(plan, maintenance) : [workOf(plan)]),
    ...(spaceJudged || isReported
      ? []
      : [
          `Free space was not checked${assumption}. Add \`status\`, with the output of: hdfs dfsadmin -report`,
        ]),
    ...(balancer && bytes > 0 ? [`Run: ${balancer.command}`] : []),
  ].map(printable);
}
