import type { RestartOptions, RestartReport } from "@topo/audit";
import { isTopoError } from "@topo/core";
import { duration, someOf } from "topo-internal";
import { type Clock, REAL_CLOCK } from "../loop/clock";
import { type LivePlan, type Pulse, type Restartable, withoutNews } from "./cluster";
import { Comeback, setback, unheard } from "./proof";

type Host = RestartReport["hosts"][number];

export interface RollingOptions {
  /** For each plan. The cluster's own quorums are added. */
  readonly batching: RestartOptions;
  /** Restarts one host, or throws. The signal says that time has run out. */
  exec(host: Host, signal: AbortSignal): Promise<void>;
  /** Called when a host is back and has caught up. */
  onDone?(host: Host): Promise<void>;
  onNews?(line: string): void;
  /** Milliseconds for one batch, and for the wait before it. Default 30 minutes. */
  readonly wait?: number;
  /** `exec` returns only when the host and its quorum members are back, so no proof of a restart is sought. */
  readonly trustExec?: boolean;
  /** Stops before the next batch. */
  readonly signal?: AbortSignal;
  readonly clock?: Clock;
}

export interface RollingResult {
  /** Every host of the cluster has been restarted, now or as `done` says. */
  readonly complete: boolean;
  /** The batches that were proved to be back. */
  readonly restarted: string[][];
  /** Why it is not complete. */
  readonly reason?: string;
}

const POLL_MS = 1000;
const REPLAN_MS = 5000;
const NEWS_MS = 30_000;
const ELECTION_MS = 60_000;
/** No wait removes these obstacles. */
const LASTING = [
  "single-replica",
  "keep-too-high",
  "min-isr-too-high",
  "unknown-min-isr",
  "shared-host",
  "no-host-name",
  "quorum-too-small",
];

class Stop extends Error {}

/** Adds what a pulse knows of quorums to the options of a plan. */
export function withQuorums(
  options: RestartOptions,
  { quorums = [], last }: Pulse,
): RestartOptions {
  return { ...options, quorums: [...quorums, ...(options.quorums ?? [])], last };
}

class RollingRestart {
  readonly restarted: string[][] = [];
  readonly #done: string[];
  /** The servers that some plan has had to restart, and that are not back yet. */
  readonly #owed = new Set<string>();
  readonly #clock: Clock;
  readonly #wait: number;

  constructor(
    readonly cluster: Restartable,
    readonly options: RollingOptions,
  ) {
    this.#done = [...(options.batching.done ?? [])];
    this.#clock = options.clock ?? REAL_CLOCK;
    this.#wait = options.wait ?? 1_800_000;
  }

  async run(): Promise<void> {
    const voters = new Set<string>();
    for (let next = await this.#nextBatch(); next; next = await this.#nextBatch()) {
      const { hosts, before } = next;
      if (hosts.some(({ votes }) => votes))
        for (const name in before.voters) if (before.voters[name]) voters.add(name);
      this.options.onNews?.(
        `Batch ${this.restarted.length + 1}: ${hosts.map(({ name }) => name).join(" ")}`,
      );
      await this.#restart(hosts, before);
      await this.#until(Math.min(this.#wait, ELECTION_MS), POLL_MS, async () => {
        const left = (await this.cluster.elect?.(hosts.flatMap(({ servers }) => servers))) ?? [];
        return left.length > 0 ? `The preferred leader does not lead ${someOf(left)}.` : undefined;
      });
    }
    // No later batch waits for the quorum members of the last machines.
    await this.#until(this.#wait, POLL_MS, async () => {
      const now = voters.size > 0 ? (await this.cluster.pulse()).voters : {};
      const away = [...voters].filter((name) => !now[name]);
      return away.length > 0 ? `Not back in sync: ${someOf(away)}.` : undefined;
    });
  }

  /** Repeats a step while it gives something to wait for. A cluster that cannot be read is such a thing. */
  async #until(
    limit: number,
    pause: number,
    step: () => Promise<string | undefined>,
  ): Promise<void> {
    const clock = this.#clock;
    const start = clock.now();
    for (let newsAt = start + NEWS_MS / 6; ; ) {
      const stepStart = clock.now();
      const pending = await step().catch((error) => {
        if (isTopoError(error)) return error.message;
        throw error;
      });
      if (pending === undefined) return;
      const now = clock.now();
      if (now - start >= limit)
        throw new Stop(`Gave up after ${duration(limit / 1000)}. ${pending}`);
      if (now >= newsAt) {
        this.options.onNews?.(`Waiting: ${pending}`);
        newsAt = now + NEWS_MS;
      }
      // A long read, such as fsck, gets as long a rest.
      await clock.sleep(Math.min(Math.max(pause, now - stepStart), start + limit - now));
    }
  }

  /** A batch that is safe now; undefined when none is left. */
  async #nextBatch() {
    const { cluster, options } = this;
    let next: { hosts: Host[]; before: Pulse } | undefined;
    await this.#until(this.#wait, REPLAN_MS, async () => {
      this.#heedSignal();
      const first = await cluster.pulse();
      const plan = await cluster.plan(
        withQuorums({ ...options.batching, done: this.#done }, first),
      );
      const hosts = this.#choose(plan);
      if (typeof hosts !== "object") return hosts;
      // Reading every replica can take long, so the cluster is asked whether the plan still holds.
      const planned = await cluster.pulse();
      let now = planned;
      let change = setback({ ...first, servers: plan.servers }, planned);
      await this.#until(this.#wait, POLL_MS, async () => {
        now = await cluster.pulse(hosts.flatMap(({ servers }) => servers));
        this.#heedSignal();
        change ??= setback(planned, now);
        return change ? undefined : this.#silence(hosts, planned, now);
      });
      if (!change) next = { hosts, before: now };
      return change;
    });
    return next;
  }

  #heedSignal(): void {
    if (this.options.signal?.aborted) throw new Stop("Stopped as asked, between batches.");
  }

  /** Says who, of all that a batch relies on, has yet to show that it is alive. */
  #silence(hosts: readonly Host[], before: Pulse, now: Pulse): string | undefined {
    const voters = hosts.some(({ votes }) => votes) ? withoutNews(before.voters, now.voters) : [];
    const unseen = voters.find((name) => !before.voters[name]);
    if (unseen && !this.options.trustExec) {
      const next = "Check the quorum in the command, and add `trustExec`.";
      throw new Stop(`This route cannot show that ${unseen} is in sync. ${next}`);
    }
    const silent = [...unheard(before, now), ...voters.filter((name) => before.voters[name])];
    return silent.length > 0 ? `There is no new sign of life from ${someOf(silent)}.` : undefined;
  }

  /** The plan's first batch, or what to wait for, or undefined when every host is done. */
  #choose(plan: LivePlan): Host[] | string | undefined {
    const { servers } = plan;
    const hostsOf = (names: readonly string[]) => {
      const wanted = new Set(names);
      return plan.hosts.filter(({ name }) => wanted.has(name));
    };
    for (const host of hostsOf([...plan.batches.flat(), ...plan.blocked])) {
      for (const server of host.servers) this.#owed.add(server);
    }
    const lasting = plan.obstacles.filter(({ code }) => LASTING.includes(code));
    const hopeless = hostsOf(lasting.flatMap(({ hosts }) => hosts));
    const delayed = hostsOf(plan.blocked).filter((host) => !hopeless.includes(host));
    const delay = plan.obstacles.find((obstacle) => !lasting.includes(obstacle))?.message;
    // A plan counts on no host that is behind, but one that catches up may then be needed.
    const isWell = (name: string) => servers.get(name)?.isUp && !servers.get(name)!.behind?.length;
    const unwell = hostsOf(plan.batches.flat()).filter((host) => !host.servers.every(isWell));
    const batches = plan.batches.map((names) =>
      hostsOf(names).filter((one) => !unwell.includes(one)),
    );
    const batch = batches.find(({ length }) => length > 0);
    const isEarly =
      batch?.some(({ last }) => last) && [...delayed, ...unwell].some(({ last }) => !last);
    if (batch && !isEarly) return batch;
    if (unwell[0]) return `Silent or out of sync: ${someOf(unwell.map(({ name }) => name))}.`;
    if (delayed.length > 0) return delay;
    if (lasting[0]) throw new Stop(lasting.map(({ message }) => message).join(" "));
    if (this.#owed.size > 0) return `Down, and not yet restarted: ${someOf([...this.#owed])}.`;
    const down = [...servers].filter(([name, { isUp }]) => !isUp && !this.#done.includes(name));
    if (down.length === 0) return undefined;
    const names = someOf(down.map(([name]) => name));
    throw new Stop(
      `Down, and so not restarted: ${names}. Start them and run this again, or name them in \`done\`.`,
    );
  }

  async #restart(hosts: readonly Host[], before: Pulse): Promise<void> {
    const { exec, onDone, onNews, trustExec = false } = this.options;
    const timeUp = new AbortController();
    const ended = new Set<Host>();
    const failures: string[] = [];
    const back: string[] = [];
    const comebackOf = (server: string) =>
      [server, new Comeback(before.servers.get(server)!, trustExec)] as const;
    const away = new Map(hosts.map((host) => [host, host.servers.map(comebackOf)]));
    for (const host of hosts) {
      exec(host, timeUp.signal).then(
        () => ended.add(host),
        (error) => {
          failures.push(`The command failed for ${host.name}, which may be down. ${error.message}`);
          away.delete(host);
        },
      );
    }
    const watch = async () => {
      if (away.size === 0) return undefined;
      const hadEnded = new Set(ended);
      const { servers } = await this.cluster.pulse(
        [...away.keys()].flatMap(({ servers }) => servers),
      );
      const pending = new Map(
        [...away].map(([host, comebacks]) => {
          const lacks = comebacks.map(([name, one]) =>
            one.missing(servers.get(name), hadEnded.has(host)),
          );
          return [host, lacks.find(Boolean)];
        }),
      );
      for (const [host, lack] of pending) {
        if (lack) continue;
        away.delete(host);
        this.#done.push(...host.servers);
        for (const server of host.servers) this.#owed.delete(server);
        if (back.push(host.name) === 1) this.restarted.push(back);
        await onDone?.(host).catch((error) => failures.push(error.message));
        onNews?.(`${host.name} is back.`);
      }
      const lacks = [...away.keys()].map((host) => `${host.name} ${pending.get(host)}`);
      return lacks.length > 0 ? `${someOf(lacks)}.` : undefined;
    };
    await this.#until(this.#wait, POLL_MS, watch).catch((error) => {
      timeUp.abort();
      if (!(error instanceof Stop)) throw error;
      failures.push(error.message);
    });
    if (failures.length > 0) throw new Stop(failures.join(" "));
  }
}

/** Restarts a live cluster's hosts, one safe batch at a time, and plans anew before each. */
export async function rollingRestart(
  cluster: Restartable,
  options: RollingOptions,
): Promise<RollingResult> {
  const restart = new RollingRestart(cluster, options);
  try {
    await restart.run();
    return { complete: true, restarted: restart.restarted };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { complete: false, restarted: restart.restarted, reason: error.message };
  }
}
