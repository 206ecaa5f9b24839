import { type Problem, problemCodes, type RestartReport } from "@topo/audit";
import { someOf } from "topo-internal";
import type { LivePlan } from "./cluster";

export type Host = RestartReport["hosts"][number];

export const problem = problemCodes({
  unwell: "passing",
  setback: "passing",
  silent: "passing",
  down: "passing",
  "not-back": "passing",
  leaders: "passing",
  "cannot-stop": "lasting",
  "cannot-prove": "lasting",
  "cannot-elect": "lasting",
  "not-restarted": "lasting",
  "down-again": "lasting",
  failed: "lasting",
});

export function hostsOf({ hosts }: LivePlan, names: readonly string[]): Host[] {
  const wanted = new Set(names);
  return hosts.filter(({ name }) => wanted.has(name));
}

/** The hosts of a plan that may stop now, or why none may. Neither, when it has no host left. */
export function nextBatch(plan: LivePlan): { hosts?: Host[]; obstacle?: Problem } {
  const { servers, obstacles } = plan;
  const lasting = obstacles.filter(({ lasting }) => lasting);
  const hopeless = new Set(lasting.flatMap(({ hosts }) => hosts));
  const delayed = hostsOf(plan, plan.blocked).filter(({ name }) => !hopeless.has(name));
  // A plan counts on no host that is behind, but one that catches up may then be needed.
  const isWell = (name: string) => servers.get(name)?.isUp && !servers.get(name)!.behind?.length;
  const unwell = hostsOf(plan, plan.batches.flat()).filter((host) => !host.servers.every(isWell));
  const hosts = plan.batches
    .map((names) => hostsOf(plan, names).filter((host) => !unwell.includes(host)))
    .find(({ length }) => length > 0);
  const isEarly =
    hosts?.some(({ last }) => last) && [...delayed, ...unwell].some(({ last }) => !last);
  if (hosts && !isEarly) return { hosts };
  if (unwell.length > 0) {
    const message = `Silent or out of sync: ${someOf(unwell.map(({ name }) => name))}.`;
    return { obstacle: problem("unwell", message) };
  }
  if (delayed.length > 0) return { obstacle: obstacles.find(({ lasting }) => !lasting) };
  if (lasting.length === 0) return {};
  const message = lasting.map(({ message }) => message).join(" ");
  return { obstacle: problem("cannot-stop", message) };
}
