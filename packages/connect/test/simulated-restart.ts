// Six servers on three racks, in simulated time. The cluster learns of a stop late, as real ones do,
// and `violations` lists each command and each "done" that the true state did not allow.
import { TopoError } from "@topo/core";
import { quorumsOf } from "../src/hdfs/quorums";
import { restartableHdfs, restartableKafka } from "../src/index";

const NO_ANSWER = new TopoError("cannot-read", "No answer.");
const HEARTBEAT = 3000;
/** When the cluster stops calling a silent server live, and how new a crash is too new to blame topo. */
const TIMES = {
  hdfs: { noticed: 30_000, excused: 6000, needed: 1 },
  kafka: { noticed: 9000, excused: 11_000, needed: 2 },
};

export class SimulatedCluster {
  now = 10_000_000;
  violations = [];
  done = [];
  #timers = [];
  #elected = new Map();
  #wasStale = false;
  #stride = 1000;

  constructor(system, seed, { faults = false, standby = false, reportsEvery = Infinity } = {}) {
    Object.assign(this, { system, seed, faults, reportsEvery, state: seed * 7919 }, TIMES[system]);
    // Not a spy, which would keep each of millions of calls.
    performance.now = () => this.now;
    this.servers = [1, 2, 3, 4, 5, 6].map((id) => ({
      id,
      name: system === "hdfs" ? `192.0.2.${id}:9866` : `${id}`,
      machine: `k${id}`,
      rack: `/r${Math.ceil(id / 2)}`,
      firstReport: this.now - this.below(2) * 3_600_000 - this.below(50_000),
      outages: [],
      commands: 0,
    }));
    /** As from Kafka 4.0 on. */
    this.listsFenced = seed % 2 === 0;
    this.voters = this.servers.slice(0, 3);
    this.leader = this.voters[this.below(3)];
    /** The active NameNode's machine, and that of its standby. */
    this.nameNodes = standby ? [this.leader, this.servers[3 + this.below(3)]] : [];
    this.blocks = Array.from({ length: 8 }, () => this.shuffled(this.servers).slice(0, 3));
    for (let left = faults ? this.below(4) : 0; left > 0; left--) {
      const server = this.servers[this.below(6)];
      this.at(this.below(200_000), () =>
        this.crash(server, this.below(8) ? this.below(200_000) : Infinity),
      );
    }
  }

  below(bound) {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state % bound;
  }

  shuffled(items) {
    return items
      .map((item) => [this.below(1000), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  }

  at(delay, action) {
    this.#timers.push({ time: this.now + delay, action });
  }

  /** A sleep may last longer than was asked. It does while nothing happens, which keeps a seed cheap. */
  #lull() {
    let next = this.now + 60_000;
    const consider = (time) => {
      if (time > this.now - 2000 && time < next) next = time;
    };
    for (const { time } of this.#timers) consider(time);
    for (const { outages } of this.servers) {
      for (const { asked, from, until, ready, isCrash } of outages)
        [asked, from, from + isCrash * this.noticed, until, ready].forEach(consider);
    }
    this.#stride = next <= this.now ? 1000 : Math.min(3 * this.#stride, 5000 + this.below(50_000));
    return Math.min(next - this.now, this.#stride);
  }

  clock = {
    now: () => this.now,
    sleep: async (milliseconds) => {
      this.now += milliseconds > 0 ? Math.max(milliseconds, this.#lull()) : 0;
      const due = this.#timers.filter(({ time }) => time <= this.now);
      this.#timers = this.#timers.filter((timer) => !due.includes(timer));
      for (const { action } of due) action();
    },
  };

  /** It stops at `from`, runs again at `until`, and has reported or caught up at `ready`. */
  #stop(server, delay, length, isCrash) {
    const from = this.now + delay;
    const outage = { asked: this.now, from, until: from + length, isCrash };
    server.outages.push({ ...outage, ready: outage.until + 1000 + this.below(20_000) });
    return server.outages.at(-1);
  }

  crash(server, length) {
    if (server.outages.every(({ ready }) => ready <= this.now))
      this.#stop(server, 0, length + 12_000, true);
  }

  command(name) {
    const server = this.servers.find((one) => one.name === name);
    // A DataNode that runs again serves its blocks, whether or not it has reported them. topo waits
    // for the report of one that it restarts, but not after a crash or a command that failed.
    const end = ({ isCrash, hasFailed, until, ready }) =>
      (isCrash || hasFailed) && this.system === "hdfs" ? until : ready;
    const isLost = (other) =>
      other.outages.some(
        (one) => this.now < end(one) && !(one.isCrash && this.now - one.from < this.excused),
      );
    const check = (group, needed, what) => {
      const left = group.filter((other) => other !== server && !isLost(other));
      if (group.includes(server) && !isLost(server) && left.length < needed)
        this.violations.push(`${name} broke ${what}`);
    };
    for (const block of this.blocks) check(block, this.needed, "a block");
    check(this.voters, 2, "the quorum");
    const partner = this.nameNodes.includes(server) && this.nameNodes.find((one) => one !== server);
    if (partner && !this.isNameNodeReady(partner)) this.violations.push(`${name} left no NameNode`);
    server.commands++;
    server.commandAt = this.now;
    // Nothing tells the end of an earlier start from that of a later one, unless the stop is prompt.
    const starting = server.outages.find(({ ready }) => ready > this.now);
    const isReboot = !starting && this.below(2) === 0;
    const length = this.faults && this.below(30) === 0 ? Infinity : 3000 + this.below(60_000);
    const outage = this.#stop(
      server,
      starting ? 0 : this.below(isReboot ? 90_000 : 2000),
      length,
      false,
    );
    for (const one of server.outages) if (one.ready > this.now) one.ready = outage.ready;
    // It may hand the leaderships over at once, long before the stop.
    if (isReboot && this.below(2) === 0) server.demotedAt = this.now;
    const fails = this.faults && this.below(20) === 0;
    outage.hasFailed = fails;
    // A command that fails has stopped its server by then.
    const takes = fails ? outage.from - this.now + 15_000 : isReboot ? 0 : outage.until - this.now;
    return new Promise((done, fail) =>
      this.at(takes, fails ? () => fail(new Error("Failed.")) : done),
    );
  }

  /** A NameNode takes minutes longer to start than the DataNode beside it. */
  isNameNodeReady({ outages, hasLostNameNode }) {
    return (
      !hasLostNameNode &&
      !outages.some(({ from, ready }) => from <= this.now && this.now < ready + 300_000)
    );
  }

  noteDone(name) {
    const server = this.servers.find((one) => one.name === name);
    const holds = this.blocks.some((block) => block.includes(server));
    const last = server.outages.findLast(({ isCrash }) => !isCrash);
    if (!(last?.[holds ? "ready" : "until"] <= this.now))
      this.violations.push(`${name} was called back too soon`);
    this.done.push(name);
  }

  /** The servers that have been stopped for so long that the cluster shows it. */
  down() {
    const isDown = (one) => this.now - this.#outage(one, this.now, "until")?.from > this.excused;
    return this.servers.filter(isDown);
  }

  #outage(server, time, end) {
    return server.outages.find((one) => one.from <= time && time < one[end]);
  }

  #mayFail() {
    if (this.faults && this.below(20) === 0) throw NO_ANSWER;
  }

  restartable() {
    return this.system === "hdfs"
      ? restartableHdfs({ read: async () => this.#hdfs() })
      : this.#kafka();
  }

  async #hdfs() {
    this.#mayFail();
    const { now } = this;
    const ago = (time, unit) => {
      const count = Math.floor((now - time) / unit);
      return [now - (count + 1) * unit, now - count * unit];
    };
    const lastSeen = (server, end) => this.#outage(server, now, end)?.from ?? now;
    const heard = (server) =>
      lastSeen(server, "until") - ((lastSeen(server, "until") + server.id * 500) % HEARTBEAT);
    const reported = (server) => {
      const atStart =
        server.outages.findLast(({ ready }) => ready <= now)?.ready ?? server.firstReport;
      const runsUntil = lastSeen(server, "ready");
      return runsUntil - ((runsUntil - atStart) % this.reportsEvery);
    };
    const startOf = async (address) => {
      const server = this.servers.find(({ name }) => name === address);
      if (this.#outage(server, now, "until")) return undefined;
      return server.outages.findLast(({ until }) => until <= now)?.until ?? 1;
    };
    const nameNode = {
      name: "hdfs://nn",
      service: { members: [] },
      addresses: [],
      namespace: "pool",
      // A lone NameNode has a machine to itself, or that machine could never stop.
      host: `192.0.2.${this.nameNodes.length > 0 ? this.leader.id : 9}`,
      journalNodes: this.voters.map((voter) => ({
        name: `192.0.2.${voter.id}:8485`,
        isBehind: now - lastSeen(voter, "ready") > 5000,
        written: Math.floor(lastSeen(voter, "ready") / 4000),
      })),
      ...(this.reportsEvery < Infinity && { startOf }),
      peers: async () =>
        this.nameNodes.map((one) => ({
          name: `nn${one.id}`,
          hosts: [`192.0.2.${one.id}`],
          state: !this.isNameNodeReady(one) ? "unready" : one === this.leader ? "active" : "ready",
        })),
      contacts: () =>
        new Map(
          this.servers.map((one) => [
            one.name,
            { heard: ago(heard(one), 1000), reported: ago(reported(one), 60_000) },
          ]),
        ),
    };
    const blocks = this.blocks.map((block, at) => {
      const replicas = block.map(({ rack, name }) => `${rack}/${name}`).join(", ");
      return `${at}. BP-1-192.0.2.9-1:blk_${at + 1}_1 len=1 Live_repl=3  [${replicas}]\n`;
    });
    const text = `/f 8 bytes, replicated: replication=3, 8 block(s):  OK\n${blocks.join("")}\nStatus: HEALTHY\n Number of data-nodes:\t6\n Number of racks:\t3\n\nReplicated Blocks:\n Total files:\t1\n Total blocks (validated):\t8\n\nThe filesystem under path '/' is HEALTHY`;
    const quorums = await quorumsOf(nameNode);
    return {
      quorums,
      nameNodes: [nameNode],
      status: this.servers.map((one) => ({
        address: one.name,
        location: one.rack,
        state: now - heard(one) > this.noticed ? "stale" : "live",
      })),
      listings: () => [{ chunks: text, quorums }],
    };
  }

  #partitions(time) {
    const isOut = (server, end) => {
      const outage = this.#outage(server, time, end);
      return outage !== undefined && (!outage.isCrash || time - outage.from > this.noticed);
    };
    const partitions = this.blocks.map((block, partition) => {
      const isr = block.filter((server) => !isOut(server, "ready")).map(({ id }) => id);
      const lostAt = block[0].outages.findLast(
        ({ from, isCrash }) => from + isCrash * this.noticed < time,
      )?.from;
      const electedAt = this.#elected.get(partition) ?? 0;
      const isPreferred = electedAt >= (lostAt ?? 0) && electedAt >= (block[0].demotedAt ?? 0);
      const leader = (isPreferred ? isr[0] : isr.at(-1)) ?? -1;
      return {
        partition,
        leader,
        replicas: block.map(({ id }) => id),
        isr,
        adding: [],
        removing: [],
      };
    });
    return { partitions, live: this.servers.filter((server) => !isOut(server, "until")) };
  }

  unelected() {
    const partitions = this.system === "kafka" ? this.#partitions(this.now).partitions : [];
    return partitions.filter(({ leader, replicas }) => leader !== replicas[0]);
  }

  #kafka() {
    const lagOf = (voter) => this.now - (this.#outage(voter, this.now, "ready")?.from ?? this.now);
    return restartableKafka({
      logDirs: async (ids) => ids.map((broker) => ({ broker, logs: [], failed: [], disks: [] })),
      snapshot: async () => {
        this.#mayFail();
        // Now and then the broker that answers is a little behind.
        this.#wasStale = this.faults && !this.#wasStale && this.below(5) === 0;
        const { partitions, live } = this.#partitions(this.now - (this.#wasStale ? 1500 : 0));
        const brokers = live.map(({ id, rack, machine }) => ({
          id,
          rack,
          host: machine,
          port: 9090 + id,
        }));
        const down = this.servers.filter((server) => !live.includes(server));
        const fenced = this.listsFenced ? down.map(({ id }) => id) : undefined;
        return { brokers, fenced, topics: [{ name: "t", minIsr: 2, partitions }], doubts: [] };
      },
      controllers: async () => {
        this.#mayFail();
        const voters = this.voters.map((voter) => ({ id: voter.id, lag: lagOf(voter) }));
        return { leader: this.leader.id, voters };
      },
      electLeaders: async (partitions) => {
        this.#mayFail();
        for (const { partition } of partitions) this.#elected.set(partition, this.now);
      },
    });
  }
}
