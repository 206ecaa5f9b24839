import { byteSize, counted, duration, grouped, someOf, sum } from "topo-internal";
import type { KafkaPlan, Traffic } from "./plan";

function verdict({
  feasible,
  obstacles,
  drained,
  reassignment,
  listed,
  hosts,
}: KafkaPlan): string[] {
  if (!feasible) {
    const cause = obstacles.every(({ unproven }) => unproven)
      ? "no plan was found that makes the change in full, though one may exist."
      : "the change cannot be made in full.";
    const part = reassignment ? " The plan holds the part that is safe." : "";
    const mayStay = obstacles.some(({ code }) => code !== "unbalanced");
    const held = (time: "before" | "after") =>
      grouped(sum(hosts.map((host) => (drained.includes(host.name) ? host[time].replicas : 0))));
    const stop = `Do not remove the brokers: ${held("after")} of their ${held("before")} listed replicas stay.`;
    return [`NOT FEASIBLE: ${cause}${part}`, ...(drained.length > 0 && mayStay ? [stop] : [])];
  }
  if (drained.length === 0) return [];
  const brokers = `${drained.length === 1 ? "broker" : "brokers"} ${someOf(drained, 10)}`;
  return [
    `The plan leaves no replica of the ${counted(listed.topics, "listed topic")} on ${brokers}.`,
  ];
}

function copying(plan: KafkaPlan): string[] {
  const { moves, bytes, hasSizes, lowerBound, lowerBoundBytes, crossRack, racks, feasible } = plan;
  if (moves.length === 0) return [];
  const size = (count: number) => (hasSizes ? ` (${byteSize(count)})` : "");
  const work = `${counted(moves.length, "replica")} to copy${size(bytes)}.`;
  // The lower bound is for the whole change, so it does not apply to a partial plan.
  const repairs =
    plan.repairs > 0 ? [`Copies that repair the spread over racks: ${grouped(plan.repairs)}.`] : [];
  if (!feasible) return [work, ...repairs];
  const least = lowerBound > 0 ? ` No plan moves fewer than ${grouped(lowerBound)}.` : "";
  return [
    work + (moves.length === lowerBound ? " That is the lower bound: no plan moves fewer." : least),
    ...repairs,
    ...(lowerBoundBytes > 0 ? [`In bytes, the lower bound is ${byteSize(lowerBoundBytes)}.`] : []),
    ...(racks.length > 1
      ? [
          `Copies from a leader in another rack: ${grouped(crossRack.moves)}${size(crossRack.bytes)}.`,
        ]
      : []),
  ];
}

function withinBrokers({ diskMoves, drainedDisks, feasible }: KafkaPlan): string[] {
  const { count, bytes, lowerBoundBytes } = diskMoves;
  const least = feasible ? ` The lower bound is ${byteSize(lowerBoundBytes)}.` : "";
  const emptied = someOf(
    drainedDisks.map(({ broker, path }) => `${broker}:${path}`),
    10,
  );
  return [
    ...(feasible && emptied ? [`The plan leaves no replica on ${emptied}.`] : []),
    ...(count > 0
      ? [`${counted(count, "replica")} to move between disks (${byteSize(bytes)}).${least}`]
      : []),
  ];
}

function replication(plan: KafkaPlan): string[] {
  const { traffic, racks } = plan;
  if (!traffic) return [];
  const line = (between: string, { before, after }: Traffic["crossRack"]) =>
    `Replication between ${between}: ${byteSize(before)}/s now, ${byteSize(after)}/s afterwards.`;
  return [
    ...(traffic.period ? [`Write rates are those of ${traffic.period}.`] : []),
    ...(lacksRates(plan)
      ? ["Some rates are unknown, so the real traffic may be higher and uneven."]
      : []),
    ...(racks.length > 1 ? [line("racks", traffic.crossRack)] : []),
    ...(traffic.crossCentre ? [line("data centres", traffic.crossCentre)] : []),
  ];
}

const lacksRates = ({ warnings }: KafkaPlan) =>
  warnings.some(({ code }) => code === "unknown-rates");

function timing(plan: KafkaPlan): string {
  const { stages, seconds, throttle, moves, diskMoves, traffic } = plan;
  const count = counted(stages.length, "stage");
  if (moves.length + diskMoves.count === 0) return `${count}, with nothing to copy.`;
  if (throttle === undefined) return `${count}, at full speed.`;
  const writes = lacksRates(plan) ? ", plus the writes of unknown rate" : ", new writes included";
  const time =
    seconds === undefined
      ? ""
      : ` That takes at least ${duration(seconds)}${traffic ? writes : ""}.`;
  return `${count}, at ${byteSize(throttle)}/s for each broker.${time}`;
}

function stageSizes({ stages, hasSizes }: KafkaPlan): string[] {
  const sizes = stages
    .filter(({ moves }) => moves > 0)
    .map(({ bytes, moves }) => (hasSizes ? bytes : moves));
  if (sizes.length < 2) return [];
  const show = (size: number) => (hasSizes ? byteSize(size) : grouped(size));
  const [first, ...rest] = sizes as [number, ...number[]];
  const range = [...new Set([Math.min(...rest), Math.max(...rest)].map(show))].join(" to ");
  const opening = hasSizes ? byteSize(first) : counted(first, "replica");
  const trial = first < Math.min(...rest) ? " as a trial" : "";
  return [`The first copies ${opening}${trial}, and each later one ${range}.`];
}

export function kafkaSummary(plan: KafkaPlan): string[] {
  const { feasible, reassignment, obstacles, dropped, leaderChanges } = plan;
  const reasons = obstacles.map(({ message }) => message);
  const nothing = feasible ? [...withinBrokers(plan), "Nothing to move."] : reasons;
  if (!reassignment) return [...verdict(plan), ...nothing, ...replication(plan)];
  return [
    ...verdict(plan),
    ...reasons,
    ...withinBrokers(plan),
    ...copying(plan),
    ...(dropped > 0 ? [`${counted(dropped, "replica")} to delete.`] : []),
    ...(leaderChanges > 0 ? [`${counted(leaderChanges, "preferred leader")} to change.`] : []),
    ...replication(plan),
    timing(plan),
    ...stageSizes(plan),
  ];
}
