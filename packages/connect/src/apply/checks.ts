import { moveRule, type Problem } from "@topo/audit";
import { counted, someOf } from "topo-internal";
import { differenceIn, isNamesake } from "./position";
import { problemOf } from "./problems";
import type { Route, Step } from "./route";
import { logFinder, type Seen, type View, without } from "./view";

export const changed = (cases: readonly string[]) =>
  problemOf("changed", cases, "That is not the cluster that was planned from. Make a new plan.");

export const brokersDown = (ids: readonly number[], { brokers }: View) =>
  problemOf(
    "broker-down",
    ids.filter((id) => !brokers.has(id)).map((id) => `broker ${id} is down`),
    "Start it or, if it is lost, make a new plan that drains it.",
  );

const notInSync = (cases: readonly string[]) =>
  problemOf("lagging", cases, "Let it catch up, or look in that broker's log for the cause.");

/** How the cluster is other or worse than the plan assumed, apart from the partitions it moves. */
export function departures(route: Route, view: View) {
  const { plan, listed, paths } = route;
  const moved = plan.brokers.flatMap(({ id, location }) => {
    const rack = view.brokers.get(id)?.rack?.replace(/^[ /]+|[ /]+$/g, "");
    return rack && !`${location}/`.includes(`/${rack}/`)
      ? `broker ${id} is now in rack ${rack}`
      : [];
  });
  const behind: string[] = [];
  for (const [name, { replicas, lagging = [] }] of listed) {
    const live = view.partitions.get(name);
    const isSame = live && `${live.replicas}/${live.removing}` === `${replicas}/`;
    if (!paths.has(name) && (!isSame || isNamesake(route, live)))
      moved.push(differenceIn(route, name, live));
    if (!live || live.isr.length === live.replicas.length) continue;
    for (const id of without(live.replicas, [...live.isr, ...live.adding, ...lagging])) {
      if (view.brokers.has(id) && !plan.drained.includes(id))
        behind.push(`${name} is not in sync on broker ${id}`);
    }
  }
  const needed = plan.brokers.map(({ id }) => id);
  return [...changed(moved), ...brokersDown(needed, view), ...notInSync(behind)];
}

export function newPartitions({ listed }: Route, { partitions }: View): Problem[] {
  return problemOf(
    "new-topics",
    [...partitions.keys()].filter((name) => !listed.has(name)).map((name) => `${name} is new`),
    "Make a new plan, or add --allow-new-topics to leave new partitions where they are.",
  );
}

/** Why some steps must not begin as the cluster is now. Their racks are judged before the run. */
export function dangers(steps: readonly Step[], view: View): Problem[] {
  const brokers = new Map([...view.brokers.keys()].map((id) => [id, {}]));
  const harmIn = moveRule({ brokers, replication: 1 });
  const needed: number[] = [];
  const behind: string[] = [];
  const leaderless: string[] = [];
  const tooFew: string[] = [];
  for (const { name, replicas: target } of steps) {
    const { replicas, isr, leader, minIsr = 1, capsMinIsr } = view.partitions.get(name)!;
    // A new order copies nothing, so a rollback may restore it while a broker is down.
    if (target.length === replicas.length && without(target, replicas).length === 0) continue;
    const outOfSync = without(replicas, isr);
    const now = {
      replicas,
      outOfSync,
      leader: leader < 0 ? undefined : leader,
      minIsr,
      capsMinIsr,
    };
    const harm = harmIn(now, target);
    const minimum = `its min.insync.replicas of ${minIsr}`;
    if (harm === "missing") leaderless.push(`${name} has no leader`);
    else if (harm === "broker-down") needed.push(...target);
    else if (harm === "lagging") behind.push(`${name} is not in sync on broker ${outOfSync}`);
    else if (harm === "min-isr-capped")
      tooFew.push(`${name} would be below ${minimum} while it is copied`);
    else if (harm) tooFew.push(`${name} would have fewer replicas than ${minimum}`);
  }
  return [
    ...brokersDown(needed, view),
    ...problemOf("missing", leaderless, "Start the brokers that were last in sync."),
    ...problemOf("min-isr", tooFew, "Lower that setting, or make a new plan."),
    ...notInSync(behind),
  ];
}

/** Cancelling drops the new replicas, and some may be all that keeps a partition writable. */
export function isSafeToCancel({ name }: Step, { partitions }: View): boolean {
  const { isr, adding, minIsr = Infinity } = partitions.get(name)!;
  return without(isr, adding).length >= Math.min(minIsr, isr.length);
}

/** What the partitions of a plan still lack when all its steps are made. */
export function shortfalls(steps: readonly Step[], { listed }: Route, view: View): Problem[] {
  const needed: number[] = [];
  const behind: string[] = [];
  for (const { name, replicas } of steps) {
    const { isr } = view.partitions.get(name)!;
    const expected = without(replicas, listed.get(name)!.lagging ?? []);
    needed.push(...expected);
    for (const id of without(expected, isr))
      if (view.brokers.has(id)) behind.push(`${name} is not in sync on broker ${id}`);
  }
  return [...brokersDown(needed, view), ...notInSync(behind)];
}

/** What is drained and cannot list its replicas: dead brokers and failed disks. */
export function unlisting({ plan }: Route, { view, dirs }: Seen): string[] {
  const isDrained = (id: number, path: string) =>
    plan.drained.includes(id) ||
    plan.drainedDisks?.some((disk) => disk.broker === id && disk.path === path);
  return [
    ...plan.drained.filter((id) => !view.brokers.has(id)).map((id) => `broker ${id} is down`),
    ...[...dirs].flatMap(([id, { failed }]) =>
      failed
        .filter((path) => isDrained(id, path))
        .map((path) => `${path} of broker ${id} has failed`),
    ),
  ];
}

/** The disks are asked too, since they show the topics that the account may not describe. */
export function leftovers(route: Route, seen: Seen) {
  const { drained } = route.plan;
  const { view, dirs: reports, isRestricted } = seen;
  const logsOf = (id: number) => reports.get(id)?.logs.map(({ partition }) => partition) ?? [];
  const holding = (id: number, what: string, names: readonly string[]) =>
    names.length > 0
      ? `broker ${id} ${what} ${counted(names.length, "partition")} (${someOf(names)})`
      : [];
  const assigned = drained.flatMap((id) => {
    const held = [...view.partitions].filter(([, { replicas }]) => replicas.includes(id));
    return holding(
      id,
      "still holds",
      held.map(([name]) => name),
    );
  });
  if (assigned.length > 0)
    return problemOf("not-drained", assigned, "Make a new plan to drain it.");
  // What a dead broker or a failed disk held shows only on the other brokers.
  const silent = unlisting(route, seen);
  const asked = silent.length > 0 ? [...view.brokers.keys()] : drained;
  const stored = asked.flatMap((id) => {
    if (!reports.has(id)) return `broker ${id} does not say what is on its disks`;
    return drained.includes(id)
      ? holding(id, "still stores", logsOf(id))
      : holding(
          id,
          "stores unlisted",
          logsOf(id).filter((name) => !view.partitions.has(name)),
        );
  });
  // No disk that answers shows a topic that is on those alone.
  const unseen = isRestricted ? silent.map((one) => `${one}, and may hold unlisted topics`) : [];
  return problemOf(
    "not-empty",
    [...stored, ...unseen],
    "Check that this account may describe the cluster and every topic.",
  );
}

/** A failed disk lists nothing, so each replica of its broker must also be found on another. */
export function leftoversOnDisks({ plan }: Route, seen: Seen): Problem[] {
  const logOf = logFinder(seen);
  return (plan.drainedDisks ?? []).flatMap(({ broker, path }) => {
    const logs = seen.dirs.get(broker)?.logs;
    if (!logs) {
      const silent = `broker ${broker} does not say what is on its disks`;
      return problemOf("not-empty", [silent], "Check that it is up.");
    }
    const stored = logs.filter(({ dir }) => dir === path).map(({ partition }) => partition);
    const unfound = [...seen.view.partitions]
      .filter(([name, { replicas }]) => replicas.includes(broker) && !logOf(broker, name)?.dir)
      .map(([name]) => name);
    const cases = [
      ...stored.map((name) => `${name} is still in ${path} of broker ${broker}`),
      ...unfound.map((name) => `${name} is on no working disk of broker ${broker}`),
    ];
    return problemOf("not-drained", cases, "Make a new plan to drain that disk.");
  });
}
