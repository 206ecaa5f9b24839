import type { MovePlan } from "@topo/placement";
import { sum } from "topo-internal";
import type { Brokers } from "./brokers";
import { isDown, type Partition } from "./partitions";
import type { Reassignment, Stage } from "./plan";
import type { ChangeRequest } from "./request";
import { planStages } from "./stages";
import { arrivalsOf, split, type Transfer } from "./transfer";

const MOVES_FOR_EACH_BROKER = 10;
/** Kafka's controller refuses an operation that writes more than 10,000 records. */
const MOST_PARTITIONS = 5000;
/** A change of leader copies nothing, but the partition's clients must find the new one. */
const USUAL_REORDERS = 1000;
/** KRaft's limit on the value of a setting, such as a topic's list of throttled replicas. */
const LONGEST_SETTING = 32_767;
const TRIAL_MOVES = 10;
const HEADROOM = 0.01;

/** Cuts the engine's plan into runs of `kafka-reassign-partitions`. */
export function stagesOf(
  { changes, hosts }: MovePlan,
  partitions: readonly Partition[],
  { byName, harmIn }: Brokers,
  { batchMoves, batchSize, logDirs, throttle }: ChangeRequest,
): Stage[] {
  const numbers = new Map(hosts.map(({ name }, index) => [name, index]));
  const numberOf = (name: string) => numbers.get(name)!;
  const ids = hosts.map(({ name }) => Number(name));
  const brokers = hosts.map(({ name }) => byName.get(name)!);
  const usualMoves = batchSize ? MOST_PARTITIONS : MOVES_FOR_EACH_BROKER * hosts.length;
  const limits = {
    moves: Math.min(batchMoves ?? usualMoves, MOST_PARTITIONS, mostThrottled(changes, partitions)),
    size: batchSize ?? Infinity,
    freeSteps: Math.min(batchMoves ?? USUAL_REORDERS, MOST_PARTITIONS),
    headroom: HEADROOM,
    trial: TRIAL_MOVES,
  };
  const steps = changes.map(({ index, hosts: after }) => {
    const partition = partitions[index]!;
    const size = logDirs ? partition.size : 1;
    const step = {
      subject: index,
      size,
      sender: numberOf(partition.leader!),
      before: partition.replicas.map(numberOf),
      after: after.map(numberOf),
    };
    const most = Math.max(1, Math.min(limits.moves, Math.floor(limits.size / size)));
    if (after.length <= most) return [step];
    const namesOf = (some: readonly number[]) => some.map((broker) => brokers[broker]!.name);
    return split(step, most, {
      lags: (broker) => partition.outOfSync.includes(brokers[broker]!.name),
      isDown: (broker) => isDown(brokers[broker]!),
      isSafe: (from, to) => !harmIn({ ...partition, replicas: namesOf(from) }, namesOf(to)),
      racksOf: (some) => new Set(some.flatMap((broker) => brokers[broker]!.rack ?? [])),
    });
  });
  const loads = hosts.map(({ before }) => (logDirs ? before.bytes : before.replicas));
  const reassignment = (stage: readonly Transfer[], side: "before" | "after"): Reassignment => ({
    version: 1,
    partitions: stage.map((step) => ({
      topic: partitions[step.subject]!.topic,
      partition: partitions[step.subject]!.partition,
      replicas: step[side].map((number) => ids[number]!),
    })),
  });
  return planStages(steps, loads, limits).map((stage) => {
    const { moves, sent, received } = trafficOf(stage, hosts.length);
    return {
      moves,
      bytes: logDirs ? sum(sent) : 0,
      // The throttle limits what each broker sends, and apart from that what it receives.
      seconds: logDirs && throttle ? Math.max(...sent, ...received) / throttle : undefined,
      reassignment: reassignment(stage, "after"),
      rollback: reassignment(stage, "before"),
    };
  });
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

function trafficOf(stage: readonly Transfer[], brokers: number) {
  const sent = new Float64Array(brokers);
  const received = new Float64Array(brokers);
  let moves = 0;
  for (const step of stage) {
    for (const receiver of arrivalsOf(step)) {
      sent[step.sender]! += step.size;
      received[receiver]! += step.size;
      moves++;
    }
  }
  return { moves, sent, received };
}
