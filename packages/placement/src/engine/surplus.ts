import type { Host } from "@topo/core";
import { sum } from "topo-internal";
import type { SurplusOptions } from "../types";
import { choose } from "./choose";
import type { PolicyContext } from "./context";
import { judge, unitOf } from "./rules";

export function compareRanks(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return at < 0 ? 0 : a[at]! - b[at]!;
}

export function chooseSurplus<Data>(
  context: PolicyContext<Data>,
  replicas: readonly Host<Data>[],
  { replication = Math.max(0, replicas.length - 1), hint, key }: SurplusOptions,
): Host<Data> | undefined {
  const { strategy, topology, options } = context;
  const rules = context.rules(replication);
  if (replicas.length <= replication) return undefined;
  const hinted = hint === undefined ? undefined : topology.get(hint);
  const home =
    strategy.keyed && key !== undefined
      ? choose(context, { replicas: replication, key }).hosts
      : strategy.home?.(replicas, replication);

  // The replica with the lowest rank is dropped. Each entry breaks the ties of the one before.
  function rankOf(host: Host<Data>): number[] {
    const others = replicas.filter((other) => other !== host);
    const staying = others.filter((other) => other.inService);
    const companions = rules.requirements.map(
      (rule) => others.filter((other) => unitOf(other, rule) === unitOf(host, rule)).length,
    );
    return [
      Number(host.inService),
      sum(judge(staying, rules).violations.map(({ distinct, found }) => distinct - found)),
      Number(host !== hinted),
      Number(home?.includes(host) ?? false),
      -companions.filter((count) => count > 0).length,
      -sum(companions),
      -(options.usage?.(host) ?? 0),
    ];
  }

  const ranked = replicas.map((host) => ({ host, rank: rankOf(host) }));
  return ranked.reduce((a, b) => (compareRanks(a.rank, b.rank) < 0 ? a : b)).host;
}
