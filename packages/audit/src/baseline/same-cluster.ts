import { TopoError } from "@topo/core";
import { someOf } from "topo-internal";
import type { AuditReport } from "../model/report";
import type { Baseline } from "./read";

/** Undefined when either list is empty, and so says nothing. */
function overlap(a: readonly string[] = [], b: readonly string[] = []): boolean | undefined {
  if (a.length === 0 || b.length === 0) return undefined;
  const inA = new Set(a);
  return b.some((item) => inA.has(item));
}

const pathsOf = ({ paths }: Baseline) =>
  [...new Set(paths.map((path) => path.replace(/(?<=.)\/$/, "")))].sort();

function otherRule({ rules: then }: Baseline, { rules: now }: AuditReport) {
  const pairs = {
    policy: then ? [then.policy, now.policy] : [],
    spreadDepth: then ? [then.spreadDepth, now.spreadDepth] : [],
    except: [then?.except.join(",") ?? "", now.except.join(",")],
  };
  const [name, values] = Object.entries(pairs).find(([, [a, b]]) => a !== b) ?? [];
  return values?.map((value) => (value ? `\`${name}\` ${value}` : `no \`${name}\``));
}

function differenceOf(then: Baseline, now: Baseline, { hasHostIds, words }: AuditReport) {
  const shares = (field: "name" | "hostname") => {
    const namesIn = ({ hosts }: Baseline) => hosts.flatMap((host) => host[field] ?? []);
    return overlap(namesIn(then), namesIn(now));
  };
  // Any cluster may have a host with the id 1, so host names decide where both sides have them.
  const sharesHost = (hasHostIds ? shares("hostname") : undefined) ?? shares("name");
  if (then.system !== now.system) return `is of ${then.system}, and the listing of ${now.system}`;
  const ids = overlap(then.clusterIds, now.clusterIds);
  if (ids === false) {
    return `is of another cluster: it has the id ${then.clusterIds[0]}, and the listing ${now.clusterIds[0]}`;
  }
  if (ids === undefined && sharesHost === false) {
    return "is of another cluster: it has no host in common with the listing";
  }
  const [before, after] = [pathsOf(then), pathsOf(now)];
  if (before.join("\0") !== after.join("\0")) {
    return `covers other paths (${someOf(before)}) than the listing (${someOf(after)})`;
  }
  if (overlap(then.files, now.files) === false) {
    return `covers other ${words.file}s (${someOf(then.files!)}) than the listing (${someOf(now.files!)})`;
  }
  return undefined;
}

/** Refuses a baseline of other data or other rules, whose higher fault counts would make today look better. */
export function checkSameCluster(then: Baseline, now: Baseline, report: AuditReport): void {
  const difference = differenceOf(then, now, report);
  const rule = otherRule(then, report);
  if (!difference && !rule) return;
  const message = difference
    ? `The baseline ${difference}. Compare with an earlier audit of the same data.`
    : `The baseline was made with ${rule![0]}, and this audit with ${rule![1]}. Use the same, or save a new baseline.`;
  throw new TopoError("unrelated-inputs", message, { file: then.file });
}
