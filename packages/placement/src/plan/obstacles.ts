import { counted, remembered, someOf } from "topo-internal";
import type { Job } from "./job";
import type { Site } from "./site";
import type { Measure, Obstacle, ObstacleCode } from "./types";

const SETS_NAMED = 20;

/** Leaders are always as even as reordering can make them. */
type Uneven = Exclude<Measure, "leaders">;
type SetCode = Exclude<ObstacleCode, "unbalanced">;

const CAUSES: Readonly<Record<SetCode, string>> = {
  "too-few-hosts":
    "Too few hosts can take a replica under the policy. Add hosts, drain fewer, or lower the replication factor.",
  "no-room":
    "The hosts that the policy allows have too little free space. Add space or drain less.",
  policy:
    "No host in service would bring the replicas onto enough racks or other failure domains. Add a host in another one.",
  "no-source": "No replica is live and in sync, so there is nothing to copy from. Bring one back.",
  lagging:
    "The replica to drop is out of sync, and the others alone are on too few racks. Wait until it is in sync.",
  "unknown-rack":
    "A host's rack is unknown, so the change might leave the replicas on fewer racks. Give it a rack.",
  fixed: "They are excluded from the plan, but have replicas on a host to drain.",
};

const UNEVEN: Readonly<Record<Uneven, string>> = {
  replicas:
    "The policy, free space or replica sets that may not move are in the way. A higher `tolerance` accepts this.",
  bytes:
    "No further move was found that helps; single replicas may be too large for so fine a balance. Raise `tolerance`.",
};

/** Gathers what stops a plan, by cause, in bounded memory. */
export class Obstacles {
  readonly #site: Site;
  readonly #stopped = new Map<
    ObstacleCode,
    { count: number; sets: string[]; hosts: Set<number> }
  >();
  readonly #uneven: Obstacle[] = [];

  constructor(site: Site) {
    this.#site = site;
  }

  addSet(code: ObstacleCode, job: Job, now: readonly number[]): void {
    const site = this.#site;
    const entry = remembered(this.#stopped, code, () => ({
      count: 0,
      sets: [] as string[],
      hosts: new Set<number>(),
    }));
    if (entry.count++ < SETS_NAMED) entry.sets.push(job.id);
    const isConcerned = (host: number) => {
      if (code === "unknown-rack") return site.isUnknown(host);
      if (code === "no-source" || code === "lagging") return job.lagging.includes(host);
      return site.drained[host] === 1;
    };
    for (const host of now) if (isConcerned(host)) entry.hosts.add(host);
  }

  addUneven(measure: Uneven, numbers: readonly number[]): void {
    if (numbers.length === 0) return;
    const hosts = numbers.map((host) => this.#site.nameOf(host));
    const message = `The ${measure} stay uneven on ${someOf(hosts)}. ${UNEVEN[measure]}`;
    this.#uneven.push({ code: "unbalanced", message, count: 0, sets: [], hosts });
  }

  list(): Obstacle[] {
    const stopped = [...this.#stopped].map(([code, { count, sets, hosts: numbers }]) => {
      const hosts = [...numbers].sort((a, b) => a - b).map((host) => this.#site.nameOf(host));
      const what = `${counted(count, "replica set")}, such as ${sets[0]}`;
      const where = hosts.length > 0 ? ` (on ${someOf(hosts)})` : "";
      const message = `The plan falls short for ${what}${where}. ${CAUSES[code as SetCode]}`;
      return { code, message, count, sets: [...sets], hosts };
    });
    return [...stopped, ...this.#uneven];
  }
}
