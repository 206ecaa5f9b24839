import { printable, respellOptions } from "topo-internal";
import type { PlanFile } from "../../../plan/plan";
import type { HdfsPlan } from "../plan/plan";
import { hdfsSummary } from "../plan/summary";
import { HDFS_PLAN_FILE, type StoredHdfsPlan, VERSION } from "./format";

const textOf = (lines: readonly string[]) => lines.map((line) => `${printable(line)}\n`).join("");

/** Each file names every host so far, since one that drops out of the exclude file returns to service. */
function excludeFiles({ stages, excluded, hosts }: HdfsPlan): PlanFile[] {
  const hostnames = new Map(hosts.map(({ name, hostname }) => [name, hostname]));
  const lineOf = (name: string) =>
    hostnames.get(name) ? `${name} # ${hostnames.get(name)}` : name;
  let text = textOf(excluded.map(lineOf));
  return stages.map((stage, at) => {
    text += textOf(stage.hosts.map(lineOf));
    return {
      name: `exclude-${String(at + 1).padStart(String(stages.length).length, "0")}.txt`,
      text,
    };
  });
}

/** `topo apply` shows this file, so it names the command's flags. */
const summaryText = (plan: HdfsPlan) =>
  respellOptions(textOf(hdfsSummary(plan)), { status: "--report" });

/** A host that only the table lists is in no stage, as the NameNode could never report on it. */
function planFile({ listed, stages, maintenance }: HdfsPlan): PlanFile[] {
  const known = new Set(listed?.hosts.map(({ address }) => address));
  const real = stages
    .map(({ hosts, replicas, bytes }) => ({
      hosts: hosts.filter((host) => known.has(host)),
      replicas,
      bytes,
    }))
    .filter(({ hosts }) => hosts.length > 0);
  if (!listed || real.length === 0) return [];
  const stored: StoredHdfsPlan = {
    version: VERSION,
    change: maintenance ? "maintenance" : "decommission",
    maintenanceSeconds: maintenance?.seconds,
    stages: real,
    ...listed,
  };
  return [{ name: HDFS_PLAN_FILE, text: `${JSON.stringify(stored)}\n` }];
}

/**
 * A change that is refused gets only the names of the files in its way. What makes the folder a plan
 * is last, so `topo apply` never meets half of one.
 */
export function hdfsFiles(plan: HdfsPlan): PlanFile[] {
  const { balancer, bytes, feasible, obstacles } = plan;
  if (balancer) {
    return bytes > 0
      ? [{ name: "balance.sh", text: `#!/bin/sh\n${balancer.command}\n`, executable: true }]
      : [];
  }
  if (feasible) {
    return [
      ...(plan.maintenance ? [] : excludeFiles(plan)),
      { name: "summary.txt", text: summaryText(plan) },
      ...planFile(plan),
    ];
  }
  const lines = obstacles.flatMap(({ code, files = [] }) => files.map((file) => `${code} ${file}`));
  return lines.length > 0 ? [{ name: "blocking-files.txt", text: textOf(lines) }] : [];
}
