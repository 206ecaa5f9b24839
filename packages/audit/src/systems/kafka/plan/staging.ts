import { TopoError } from "@topo/core";
import type { MovePlan } from "@topo/placement";
import { byteSize, groupBy, sum } from "topo-internal";
import { planStages } from "../stages/stages";
import { arrivalsOf, split, type Transfer, writesSent } from "../stages/transfer";
import type { Brokers } from "./brokers";
import type { Disks } from "./disks";
import { isDown, type Partition } from "./partitions";
import type { Stage } from "./plan";
import { entryOf } from "./reassign";
import type { ChangeRequest } from "./request";

const MOVES_FOR_EACH_BROKER = 10;
/** Kafka's controller refuses an operation that writes more than 10,000 records. */
const MOST_PARTITIONS = 5000;
/** A change of leader copies nothing, but the partition's clients must find the new one. */
const USUAL_REORDERS = 1000;
/** KRaft's limit on the value of a setting, such as a topic's list of throttled replicas. */
const LONGEST_SETTING = 32_767;
const TRIAL_MOVES = 10;
const HEADROOM = 0.01;
/** The part of a throttle that a stage leaves for its copies, where new writes would use it up. */
const FOR_COPIES = 0.5;

/** Cuts the engine's plan into runs of `kafka-reassign-partitions`. */
export function stagesOf(
  { changes, hosts }: MovePlan,
  partitions: readonly Partition[],
  { byName, harmIn }: Brokers,
  disks: Disks,
  { batchMoves, batchSize, logDirs, throttle }: ChangeRequest,
): Stage[] {
  const numbers = new Map(hosts.map(({ name }, index) => [name, index]));
  const numberOf = (name: string) => numbers.get(name)!;
  const namesOf = (some: readonly number[]) => some.map((broker) => hosts[broker]!.name);
  const brokers = hosts.map(({ name }) => byName.get(name)!);
  const usualMoves = batchSize ? MOST_PARTITIONS : MOVES_FOR_EACH_BROKER * hosts.length;
  const limits = {
    moves: Math.min(batchMoves ?? usualMoves, MOST_PARTITIONS, mostThrottled(changes, partitions)),
    size: batchSize ?? Infinity,
    freeSteps: Math.min(batchMoves ?? USUAL_REORDERS, MOST_PARTITIONS),
    headroom: HEADROOM,
    writes: throttle && throttle * (1 - FOR_COPIES),
    trial: TRIAL_MOVES,
  };
  const steps = changes.map(({ index, hosts: after }) => {
    const partition = partitions[index]!;
    const size = logDirs ? partition.size : 1;
    const step = {
      subject: index,
      size,
      rate: partition.rate,
      sender: numberOf(partition.leader!),
      before: partition.replicas.map(numberOf),
      after: after.map(numberOf),
    };
    const most = Math.max(1, Math.min(limits.moves, Math.floor(limits.size / size)));
    if (after.length <= most) return [step];
    return split(step, most, {
      lags: (broker) => partition.outOfSync.includes(brokers[broker]!.name),
      isDown: (broker) => isDown(brokers[broker]!),
      isSafe: (from, to) => !harmIn({ ...partition, replicas: namesOf(from) }, namesOf(to)),
      racksOf: (some) => new Set(some.flatMap((broker) => brokers[broker]!.rack ?? [])),
    });
  });
  const loads = hosts.map(({ before }) => (logDirs ? before.bytes : before.replicas));
  const diskMoves = disks.moves;
  // To a throttle, a move between disks is a broker that copies from itself.
  const diskSteps = diskMoves.map((move, subject) => {
    const [sender, { rate }] = [numberOf(move.broker), partitions[move.index]!];
    return [{ subject, size: move.size, rate, sender, before: [], after: [sender] }];
  });
  if (throttle) {
    checkThrottle(steps, throttle, (subject) => partitions[subject]!);
    checkThrottle(diskSteps, throttle, (subject) => partitions[diskMoves[subject]!.index]!);
  }
  const timed = (stage: readonly Transfer[]) => {
    const { moves, bytes, seconds } = workOf(stage, hosts.length, throttle);
    return {
      moves,
      bytes: logDirs ? bytes : 0,
      seconds: logDirs && throttle ? seconds : undefined,
    };
  };

  const withinBrokers = planStages(diskSteps, loads, limits).map((stage): Stage => {
    const moved = groupBy(stage, ({ subject }) => diskMoves[subject]!.index);
    const side = (dirOf: "targetOf" | "sourceOf") => ({
      version: 1 as const,
      partitions: Array.from(moved, ([index, own]) => {
        const [partition, movers] = [partitions[index]!, namesOf(own.map(({ sender }) => sender))];
        const dirFor = (id: string) => (movers.includes(id) ? disks[dirOf](id, index) : undefined);
        return entryOf(partition, partition.replicas, dirFor);
      }),
    });
    const work = { ...timed(stage), moves: 0, diskMoves: stage.length };
    return { ...work, reassignment: side("targetOf"), rollback: side("sourceOf") };
  });
  const betweenBrokers = planStages(steps, loads, limits).map((stage): Stage => {
    const side = (
      to: "before" | "after",
      from: "before" | "after",
      dirOf: "targetOf" | "sourceOf",
    ) => ({
      version: 1 as const,
      partitions: stage.map((step) => {
        const dirFor = (id: string) =>
          step[from].includes(numberOf(id)) ? undefined : disks[dirOf](id, step.subject);
        return entryOf(partitions[step.subject]!, namesOf(step[to]), dirFor);
      }),
    });
    const reassignment = side("after", "before", "targetOf");
    return { ...timed(stage), reassignment, rollback: side("before", "after", "sourceOf") };
  });
  return [...withinBrokers, ...betweenBrokers];
}

/** A copy ends only if the throttle is above the new writes that count against it. */
function checkThrottle(
  changes: readonly (readonly Transfer[])[],
  throttle: number,
  partitionOf: (subject: number) => Partition,
): void {
  let worst = { subject: 0, writes: 0 };
  for (const parts of changes) {
    for (const step of parts) {
      const copies = step.rate > 0 ? arrivalsOf(step).length : 0;
      const writes = copies > 0 ? writesSent(step, copies) : 0;
      if (writes > worst.writes) worst = { subject: step.subject, writes };
    }
  }
  if (worst.writes < throttle) return;
  const { name, rate } = partitionOf(worst.subject);
  const enough = Math.ceil(worst.writes / (1 - FOR_COPIES) / 1e6);
  const message = `With a \`throttle\` of ${byteSize(throttle)}/s, the move of ${name} would never end. It is written at ${byteSize(rate)}/s, and sending that to its replicas takes ${byteSize(worst.writes)}/s of the throttle. Set \`throttle\` higher, such as ${enough}MB.`;
  throw new TopoError("invalid-option", message);
}

/** The most partitions to copy in one stage, so that each topic's `partition:broker,` list fits. */
function mostThrottled(changes: MovePlan["changes"], partitions: readonly Partition[]): number {
  const lengths = new Map<string, number>();
  let [longest, isTooLong] = [0, false];
  for (const { index, moves } of changes) {
    if (moves.length === 0) continue;
    const { topic, partition, replicas } = partitions[index]!;
    const ids = replicas.concat(moves.map(({ to }) => to));
    const length = ids.join().length + 1 + ids.length * `${partition}:`.length;
    lengths.set(topic, length + (lengths.get(topic) ?? 0));
    longest = Math.max(longest, length);
    isTooLong ||= lengths.get(topic)! > LONGEST_SETTING;
  }
  return isTooLong ? Math.floor(LONGEST_SETTING / longest) : Infinity;
}

/** The throttle limits what each broker sends, and apart from that what it receives. */
function workOf(stage: readonly Transfer[], brokers: number, throttle = Infinity) {
  const bytes = new Float64Array(2 * brokers);
  const writes = new Float64Array(2 * brokers);
  let moves = 0;
  for (const step of stage) {
    const arrivals = arrivalsOf(step);
    if (arrivals.length === 0) continue;
    moves += arrivals.length;
    bytes[step.sender]! += step.size * arrivals.length;
    writes[step.sender]! += writesSent(step, arrivals.length);
    for (const receiver of arrivals) {
      bytes[brokers + receiver]! += step.size;
      writes[brokers + receiver]! += step.rate;
    }
  }
  const seconds = Math.max(...bytes.map((size, at) => size / (throttle - writes[at]!)));
  return { moves, bytes: sum(bytes.subarray(brokers)), seconds };
}
