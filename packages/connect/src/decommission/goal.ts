import type { StoredHdfsPlan } from "@topo/audit";
import { groupBy, splitPort } from "topo-internal";

export interface Host {
  /** With its port. */
  readonly address: string;
  readonly hostname?: string;
  /** What messages call it. */
  readonly label: string;
}

/** Where a run is to bring its hosts. */
export interface Goal {
  readonly change: StoredHdfsPlan["change"];
  /** As a hosts file spells it. `NORMAL` is a rollback, which has one stage. */
  readonly state: "DECOMMISSIONED" | "IN_MAINTENANCE" | "NORMAL";
  readonly stages: readonly (readonly Host[])[];
  /** Hosts of the plan that a rollback leaves alone, as another decommission took them out. */
  readonly spared: readonly Host[];
  /** How long maintenance lasts, in milliseconds. */
  readonly window?: number;
}

export function goalOf(plan: StoredHdfsPlan, rollback = false): Goal {
  const { change, maintenanceSeconds } = plan;
  const planned = new Map(plan.hosts.map((host) => [host.address, host]));
  const machines = groupBy(plan.hosts, ({ address }) => splitPort(address).host);
  function hostAt(address: string): Host {
    const { hostname } = planned.get(address)!;
    const isAlone = machines.get(splitPort(address).host)!.length === 1;
    return { address, hostname, label: (isAlone && hostname) || address };
  }
  const stages = plan.stages.map(({ hosts }) => hosts.map(hostAt));
  if (!rollback) {
    const state = change === "maintenance" ? "IN_MAINTENANCE" : "DECOMMISSIONED";
    return {
      change,
      state,
      stages,
      spared: [],
      window: maintenanceSeconds && maintenanceSeconds * 1000,
    };
  }
  const isSpared = ({ address }: Host) =>
    change === "decommission" && planned.get(address)!.leftBefore;
  const hosts = stages.flat();
  return {
    change,
    state: "NORMAL",
    stages: [hosts.filter((host) => !isSpared(host))],
    spared: hosts.filter(isSpared),
  };
}
