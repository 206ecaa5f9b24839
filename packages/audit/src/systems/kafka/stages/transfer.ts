import { holds, NOTHING } from "topo-internal";

/** One partition's change, or a part of it. Brokers are numbered densely from 0. */
export interface Transfer {
  /** The partition's place in the listing. */
  readonly subject: number;
  /** What one replica adds to a broker's load: its bytes, or 1 when sizes are unknown. */
  readonly size: number;
  /** The bytes a second that are written to the partition meanwhile. */
  readonly rate: number;
  /** New replicas copy from the leader, whichever replica they replace. */
  readonly sender: number;
  readonly before: readonly number[];
  readonly after: readonly number[];
}

type Ends = Pick<Transfer, "before" | "after">;

/** Not `filter`, whose every result has room for 17. */
function without(some: readonly number[], others: readonly number[]): readonly number[] {
  let rest: readonly number[] = NOTHING;
  for (let at = 0; at < some.length; at++)
    if (!holds(others, some[at]!))
      rest = rest[0] === undefined ? [some[at]!] : [...rest, some[at]!];
  return rest;
}

export const arrivalsOf = ({ before, after }: Ends) => without(after, before);
export const departuresOf = ({ before, after }: Ends) => without(before, after);

/** A leader's throttle counts all that it sends of a moving partition, to followers in sync too. */
export const writesSent = (step: Transfer, arrivals: number) =>
  step.rate * (Math.max(0, step.before.length - 1) + arrivals);

/** What decides the order in which a partition's replicas are replaced. */
export interface Standing {
  readonly lags: (broker: number) => boolean;
  readonly isDown: (broker: number) => boolean;
  /** By the rule for a safe move. */
  readonly isSafe: (before: readonly number[], after: readonly number[]) => boolean;
  /** The known ones. */
  readonly racksOf: (brokers: readonly number[]) => ReadonlySet<unknown>;
}

/** Cuts a change into parts that each copy at most `most` replicas, or more if only that is safe. */
export function split(step: Transfer, most: number, replicas: Standing): Transfer[] {
  // Kafka refuses a reassignment that keeps a broker that is down, so the first part replaces all.
  const copies = Math.max(most, step.before.filter(replicas.isDown).length);
  if (arrivalsOf(step).length <= copies) return [step];
  let between = step.before;
  for (let count = 0; count < copies; count++) {
    between = withOneMore({ before: between, after: step.after }, replicas);
  }
  const isSafe = replicas.isSafe(step.before, between) && replicas.isSafe(between, step.after);
  if (!isSafe && replicas.isSafe(step.before, step.after)) return split(step, copies + 1, replicas);
  return [{ ...step, after: between }, ...split({ ...step, before: between }, most, replicas)];
}

/** Makes one of the copies. Replicas that are down or lag are replaced first. */
function withOneMore(ends: Ends, { lags, isDown, racksOf, isSafe }: Standing): readonly number[] {
  const { before, after } = ends;
  const departures = departuresOf(ends);
  const down = departures.filter(isDown);
  const urgent = down.length > 0 ? down : departures.filter(lags);
  const choices = arrivalsOf(ends).flatMap((arrival) => [
    ...(urgent.length > 0 ? urgent : departures).map((departure) =>
      before.map((broker) => (broker === departure ? arrival : broker)),
    ),
    ...(after.length > before.length && down.length === 0 ? [[...before, arrival]] : []),
  ]);
  const [first, last] = [racksOf(before), racksOf(after)];
  const costOf = (choice: readonly number[]) => {
    const racks = racksOf(choice);
    // Trading one rack for another is a loss if a broker whose rack is unknown is in the new one.
    const left = [...first].filter((rack) => !racks.has(rack));
    const trades = 2 * Number(left.some((rack) => last.has(rack))) + Number(left.length > 0);
    return 8 * Number(!isSafe(before, choice)) + 4 * Number(!isSafe(choice, after)) + trades;
  };
  return choices.sort((a, b) => costOf(a) - costOf(b) || racksOf(b).size - racksOf(a).size)[0]!;
}
