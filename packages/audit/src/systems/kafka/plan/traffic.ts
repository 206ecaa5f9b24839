import { TopoError } from "@topo/core";
import type { MovePlan } from "@topo/placement";
import { byteSize, counted, groupBy, partitionName, percent, someOf, sum } from "topo-internal";
import type { FailureDomain } from "../../../model/host";
import { type Problem, problemsThatApply } from "../../../model/problem";
import type { WriteRates } from "../rates/rates";
import type { Brokers } from "./brokers";
import type { Partition } from "./partitions";
import type { Traffic } from "./plan";
import type { ChangeRequest } from "./request";

/**
 * Gives each partition its own rate, or an equal part of what those leave of its topic's. One with
 * neither is taken to be as busy as the mean of its topic, and is named in a warning.
 */
export function assignRates(partitions: readonly Partition[], { rates }: WriteRates): Problem[] {
  const rows = new Map(
    Array.from(
      groupBy(rates, ({ topic }) => topic),
      ([topic, own]) => [
        topic,
        new Map(own.map(({ partition, bytesPerSecond }) => [partition, bytesPerSecond])),
      ],
    ),
  );
  const unknown: string[] = [];
  for (const [topic, siblings] of groupBy(partitions, ({ topic }) => topic)) {
    const given = rows.get(topic);
    const take = (partition?: number) => {
      const rate = given?.get(partition);
      given?.delete(partition);
      return rate;
    };
    const own = siblings.map(({ partition }) => take(partition));
    const known = own.filter((rate) => rate !== undefined);
    const whole = take();
    const rest =
      whole === undefined
        ? sum(known) / (known.length || 1)
        : Math.max(0, whole - sum(known)) / (own.length - known.length);
    for (const [at, partition] of siblings.entries()) {
      partition.rate = own[at] ?? rest;
      if ((own[at] ?? whole) === undefined) unknown.push(partition.name);
    }
  }
  const strays = [...rows].flatMap(([topic, left]) =>
    Array.from(left.keys(), (number) =>
      number === undefined ? topic : partitionName(topic, number),
    ),
  );
  if (rates.length > 0 && unknown.length === partitions.length) {
    const message = `No row of \`rates\`, such as ${strays[0]}, names a topic or partition of the listing. Letter case counts.`;
    throw new TopoError("unrelated-inputs", message);
  }
  return problemsThatApply([
    [
      "unknown-rates",
      unknown.length > 0,
      `The write rate of ${counted(unknown.length, "partition")} is unknown (${someOf(unknown)}). Each counts as the mean of its topic; where none of a topic is known, its traffic is left out. Give their rates with \`rates\`.`,
    ],
    [
      "unlisted-rates",
      strays.length > 0,
      `The listing lacks what ${counted(strays.length, "row")} of \`rates\` name (${someOf(strays)}). Letter case counts.`,
    ],
  ]);
}

/** What each broker takes in and leads, and what followers fetch across racks and data centres. */
export function trafficOf(
  { changes }: MovePlan,
  partitions: readonly Partition[],
  { byName }: Brokers,
  { period }: WriteRates,
): Traffic {
  const centreOf = (domain?: FailureDomain): FailureDomain | undefined =>
    domain?.parent ? centreOf(domain.parent) : domain;
  const planned = new Map(changes.map(({ index, hosts }) => [index, hosts]));
  function measure(replicasOf: (index: number) => readonly string[]) {
    const loads = new Map([...byName.keys()].map((name) => [name, { in: 0, led: 0 }]));
    const across = { racks: 0, centres: 0 };
    partitions.forEach(({ rate }, index) => {
      const replicas = replicasOf(index);
      const home = byName.get(replicas[0]!)!.rack;
      loads.get(replicas[0]!)!.led += rate;
      for (const name of replicas) {
        const { rack } = byName.get(name)!;
        loads.get(name)!.in += rate;
        if (rack !== home) across.racks += rate;
        if (centreOf(rack) !== centreOf(home)) across.centres += rate;
      }
    });
    return { loads, ...across };
  }
  const before = measure((index) => partitions[index]!.replicas);
  const after = measure((index) => planned.get(index) ?? partitions[index]!.replicas);
  const hasCentres = [...byName.values()].some(({ rack }) => rack?.parent);
  return {
    period,
    hosts: [...before.loads].map(([name, load]) => ({
      name,
      before: load,
      after: after.loads.get(name)!,
    })),
    crossRack: { before: before.racks, after: after.racks },
    ...(hasCentres && { crossCentre: { before: before.centres, after: after.centres } }),
  };
}

/** Reordering alone evens what the brokers lead, so where that falls short it is no obstacle. */
export function hotLeaders(
  { hosts }: Traffic,
  partitions: readonly Partition[],
  { balance, drained, demoted, tolerance = 2 }: ChangeRequest,
): Problem[] {
  if (!balance.includes("traffic")) return [];
  const idle = new Set([...drained, ...demoted].map(({ name }) => name));
  const leading = hosts.filter(({ name }) => !idle.has(name));
  const share = sum(leading.map(({ after }) => after.led)) / leading.length;
  const hot = partitions
    .filter(({ rate }) => rate > share * (1 + tolerance / 100))
    .sort((a, b) => b.rate - a.rate);
  const named = someOf(hot.map(({ name, rate }) => `${name} (${byteSize(rate)}/s)`));
  return problemsThatApply([
    [
      "hot-partitions",
      hot.length > 0,
      `Whichever broker leads ${named} leads more than an even share of the traffic: ${percent((hot[0]?.rate ?? 0) / share)} of it. Spread the producers' keys, or add partitions.`,
    ],
  ]);
}
