import { TopoError } from "@topo/core";
import type { MovePlan } from "@topo/placement";
import { byteSize, groupBy, mapFew, sum } from "topo-internal";
import { planStages, type Queued, shift } from "../stages/stages";
import { arrivalsOf, split, type Transfer, writesSent } from "../stages/transfer";
import type { Brokers } from "./brokers";
import type { Disks, Side } from "./disks";
import { isDown, type Partition } from "./partitions";
import type { Reassignment, ReassignmentEntry, Stage } from "./plan";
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
  const ids = hosts.map(({ name }) => Number(name));
  const idOf = (broker: number) => ids[broker]!;
  const idsOf = (some: readonly number[]) => mapFew(some, idOf);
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
      before: mapFew(partition.replicas, numberOf),
      after: mapFew(after, numberOf),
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
  const timed = (stage: readonly Queued[]) => {
    const { moves, bytes, seconds } = workOf(stage, hosts.length, throttle);
    return {
      moves,
      bytes: logDirs ? bytes : 0,
      seconds: logDirs && throttle ? seconds : undefined,
    };
  };

  const withinBrokers = planStages(diskSteps, loads, limits).map((stage) => {
    const moved = groupBy(stage, ({ subject }) => diskMoves[subject]!.index);
    return withEntries({ ...timed(stage), moves: 0, diskMoves: stage.length }, (side) =>
      Array.from(moved, ([index, own]) => {
        const movers = own.map(({ sender }) => idOf(sender));
        return disks.entryOf(index, partitions[index]!.replicas.map(Number), side, movers);
      }),
    );
  });
  const betweenBrokers = planStages(steps, loads, limits).map((stage) =>
    withEntries(timed(stage), (side) =>
      stage.map(({ subject, before, after, arrivals, departures }) =>
        side === "targets"
          ? disks.entryOf(subject, idsOf(after), side, idsOf(arrivals))
          : disks.entryOf(subject, idsOf(before), side, idsOf(departures)),
      ),
    ),
  );
  return [...withinBrokers, ...betweenBrokers];
}

/** These repeat the whole plan twice, so they are made only for a caller that reads them. */
function withEntries(
  work: Omit<Stage, "reassignment" | "rollback">,
  entriesOf: (side: Side) => ReassignmentEntry[],
): Stage {
  const made: Partial<Record<Side, Reassignment>> = {};
  function read(side: Side): Reassignment {
    made[side] ??= { version: 1, partitions: entriesOf(side) };
    return made[side];
  }
  return {
    ...work,
    get reassignment() {
      return read("targets");
    },
    get rollback() {
      return read("sources");
    },
  };
}

/** A copy ends only if the throttle is above the new writes that count against it. */
function checkThrottle(
  changes: readonly (readonly Transfer[])[],
  throttle: number,
  partitionOf: (subject: number) => Partition,
): void {
  let worst = { subject: 0, writes: 0 };
  const weigh = (step: Transfer) => {
    const copies = step.rate > 0 ? arrivalsOf(step).length : 0;
    const writes = copies > 0 ? writesSent(step, copies) : 0;
    if (writes > worst.writes) worst = { subject: step.subject, writes };
  };
  for (let at = 0; at < changes.length; at++) changes[at]!.forEach(weigh);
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
  const addLength = (length: number, id: string) => length + id.length;
  changes.forEach(({ index, moves }) => {
    if (moves.length === 0) return;
    const { topic, partition, replicas } = partitions[index]!;
    let length = replicas.reduce(addLength, 0);
    for (let at = 0; at < moves.length; at++) length += moves[at]!.to.length;
    length += (replicas.length + moves.length) * (`${partition}`.length + 2);
    const total = length + (lengths.get(topic) ?? 0);
    lengths.set(topic, total);
    longest = Math.max(longest, length);
    isTooLong ||= total > LONGEST_SETTING;
  });
  return isTooLong ? Math.floor(LONGEST_SETTING / longest) : Infinity;
}

/** The throttle limits what each broker sends, and apart from that what it receives. */
function workOf(stage: readonly Queued[], brokers: number, throttle = Infinity) {
  const side = () => ({ bytes: new Float64Array(brokers), writes: new Float64Array(brokers) });
  const [sent, received] = [side(), side()];
  let moves = 0;
  stage.forEach((step) => {
    const { size, rate, sender, arrivals } = step;
    if (arrivals.length === 0) return;
    moves += arrivals.length;
    sent.bytes[sender]! += size * arrivals.length;
    sent.writes[sender]! += writesSent(step, arrivals.length);
    shift(received.bytes, arrivals, size);
    shift(received.writes, arrivals, rate);
  });
  const longest = ({ bytes, writes }: typeof sent) =>
    Math.max(...bytes.map((size, at) => size / (throttle - writes[at]!)));
  return { moves, bytes: sum(received.bytes), seconds: Math.max(longest(sent), longest(received)) };
}
