// Seeded faults at every call of HDFS's executor. DECOMMISSION_RUNS=100000 runs more than the usual share.
import { isTopoError, TopoError } from "@topo/core";
import { expect, test } from "vitest";
import { EPOCH, entryIn, SimulatedHdfs } from "./simulated-hdfs";

function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
}

const RUNS = Number(process.env.DECOMMISSION_RUNS ?? 1000);
const FROM = Number(process.env.DECOMMISSION_FROM ?? 0);
const WAIT = 16_000;
const MOST_CALLS = 2000;
const KILLED = new Error("killed");

/** Hosts 1 to 3 may be in the plan. Host 4 has the last copy of a block; 5 and 6 are others' work. */
const FILES = [
  { file: "" },
  { file: "# retired\r\n192.0.2.6 old-host # bad disk\r\n\r\nolder-host" },
  { isJson: true, file: "[]" },
  { isJson: true, file: '[{"hostName": "dn6", "adminState": "DECOMMISSIONED"}]' },
  {
    isJson: true,
    file: `[\n${[1, 2, 3, 4, 5, 6].map((id) => `  {"hostName": "dn${id}", "upgradeDomain": "u${id}"}`).join(",\n")}\n]\n`,
  },
];

/** Another operator retires host 5. */
function withHost5({ file, isJson }) {
  if (!isJson) return `dn5 # not ours\n${file}`;
  const others = JSON.parse(file).filter(({ hostName }) => hostName !== "dn5");
  return JSON.stringify([...others, { hostName: "dn5", adminState: "DECOMMISSIONED" }]);
}

/** All that a file says besides the states of the plan's hosts. */
function othersIn(text, { isJson }, ids) {
  const isOurs = (name) => ids.some((id) => name === `dn${id}` || name.startsWith(`192.0.2.${id}`));
  if (!isJson)
    return text
      .split(/\r?\n/)
      .filter((line) => line && !isOurs(line))
      .join("\n");
  const entries = JSON.parse(text).filter((one) => one.upgradeDomain || !isOurs(one.hostName));
  const fixed = (one) => (isOurs(one.hostName) ? [one.hostName, one.upgradeDomain] : one);
  return JSON.stringify(entries.map(fixed));
}

class Trial {
  harms = [];
  isCalm = false;

  constructor(seed) {
    const random = seededRandom(seed);
    this.below = (limit) => Math.floor(random() * limit);
    this.one = (items) => items[this.below(items.length)];
    const { below, one } = this;
    this.first = one(FILES);
    const services = one([[1], [2], [2], [3], [2, 1]]);
    this.hdfs = new SimulatedHdfs({ ...this.first, services, blocks: below(9) });
    const stages = one([[[1]], [[1, 2]], [[1], [2, 3]], [[3], [1], [2]]]);
    this.ids = stages.flat();
    this.seconds = this.first.isJson && below(2) ? one([10, 3600, 3600]) : undefined;
    this.plan = this.hdfs.plan(stages, this.seconds);
    Object.assign(this.hdfs, { journalNode: one([1, 5, 5]), lastCopyOn: 4 });
    if (below(10) === 0) Object.assign(this.hdfs.host(1), { stuck: 1, isOpen: below(2) === 0 });
    this.odds = one([3, 6, 12, 30]);
    this.hdfs.around = (name, args, call) => this.#around(name, args, call);
  }

  #disturb() {
    const { hdfs, below, one } = this;
    const [nameNode, host] = [one(hdfs.nameNodes), hdfs.host(1 + below(4))];
    const faults = [
      () => Object.assign(nameNode, { silentUntil: hdfs.time + one([2000, 5000, Infinity]) }),
      () => hdfs.restart(nameNode, one([0, 3000])),
      () => hdfs.failOver(nameNode),
      () => Object.assign(nameNode, { state: "standby" }),
      () => Object.assign(host, { stoppedAt: host.stoppedAt ?? hdfs.time - one([0, 60_000]) }),
      () => Object.assign(host, { stoppedAt: undefined }),
      () => Object.assign(host, { stuck: below(2), isOpen: below(2) === 0 }),
      () => Object.assign(hdfs, { obstacles: one([[], [{ code: "no-room", message: "Full." }]]) }),
      () => hdfs.pass(one([1000, 10_000])),
      // A writer adds to what is left, for as long as the host is leaving.
      () =>
        hdfs.statesOf(host.id).every((state) => /^(Enter|.*Progress)/.test(state)) &&
        host.left[0]++,
      // Puppet puts its own file back, on one NameNode or on topo's machine.
      () => hdfs.refresh(Object.assign(nameNode, { file: this.first.file })),
      () => this.isBetweenSteps && Object.assign(hdfs, { file: this.first.file }),
      () => this.isBetweenSteps && hdfs.deploy(withHost5(hdfs)),
      () => this.isBetweenSteps && Object.assign(hdfs, { file: withHost5(hdfs) }),
      () => below(4) === 0 && this.stop.abort(),
    ];
    one(faults)();
  }

  #around(name, args, call) {
    const { hdfs, below } = this;
    if (++this.calls > MOST_CALLS) throw new Error("It waits without end");
    // A run that would wait for ever must not be ended by a fault.
    const isStormy = !this.isCalm && this.calls < MOST_CALLS / 10;
    const strikes = () => isStormy && below(this.odds) === 0;
    // No program can guard against an edit between its own reading and writing of a file.
    this.isBetweenSteps = name !== "write" && this.previous !== "read";
    this.previous = name;
    if (strikes()) this.#disturb();
    const failure =
      strikes() && below(8) === 0 && this.one([KILLED, new TopoError("cannot-read", "Failed.")]);
    if (failure && below(2)) throw failure;
    this.#inspect(name, args);
    const result = call();
    if (name === "everyNameNode") this.shown = this.#truth();
    if (name === "read") this.shownFile = hdfs.file;
    if (name === "mayLeave" && result.obstacles.length === 0) this.cleared.push(...args[0]);
    // fsck takes time, and the cluster does not stand still for it.
    if (/may(Leave|Stop)/.test(name) && isStormy && below(3) === 0) {
      this.#disturb();
      hdfs.pass(this.one([1000, 2 * WAIT]));
    }
    if (failure) throw failure;
    return result;
  }

  #inspect(name, [text]) {
    const { hdfs, ids, harms } = this;
    if (name !== "write") return;
    const stateIn = (file, id) => entryIn(file, id, hdfs.isJson)?.adminState;
    if (othersIn(text, hdfs, ids) !== othersIn(hdfs.file, hdfs, ids)) harms.push("a line is lost");
    for (const { id, address } of hdfs.hosts) {
      const [before, after] = [stateIn(hdfs.file, id), stateIn(text, id)];
      if (!after) harms.push(`dn${id} is shut out`);
      const isNew = before === "NORMAL" && after !== "NORMAL" && this.shown.isInService[id];
      if (isNew && !this.cleared.includes(address)) harms.push(`dn${id} leaves unjudged`);
    }
    const isPending = stateIn(text, 5) === "DECOMMISSIONED" && this.shown.isInService[5];
    if (isPending) harms.push("another's edit is carried out");
  }

  /** A claim is judged by the cluster as it was last shown: nobody can know of a later fault. */
  #truth() {
    const { hdfs, ids } = this;
    const nodes = ids.flatMap((id) =>
      hdfs.nameNodes.flatMap(({ nodes }) => (nodes.has(id) ? { ...nodes.get(id), id } : [])),
    );
    const isInService = {};
    for (const { id } of hdfs.hosts)
      isInService[id] =
        hdfs.statesOf(id).every((state) => state === "In Service") && hdfs.isLive(hdfs.host(id));
    return {
      nodes,
      isInService,
      time: EPOCH + hdfs.time,
      isAnySilent: hdfs.nameNodes.some(({ silentUntil }) => hdfs.time < silentUntil),
      isAnyGone: ids.some((id) => !hdfs.isLive(hdfs.host(id))),
      wouldLoseData: hdfs.wouldLoseData(ids.map((id) => hdfs.host(id).address)),
    };
  }

  #judge({ mayStop, until }, { rollback, isWatching }) {
    const { hdfs, ids, shown, seconds } = this;
    const leftAs = seconds
      ? ["In Maintenance", "IN_MAINTENANCE"]
      : ["Decommissioned", "DECOMMISSIONED"];
    const [state, stated] = rollback ? ["In Service", "NORMAL"] : leftAs;
    const claims = {
      "a NameNode is unheard": shown.isAnySilent,
      "a NameNode disagrees": shown.nodes.some((node) => node.state !== state),
      "the file disagrees":
        !isWatching &&
        ids.some((id) => entryIn(this.shownFile, id, hdfs.isJson).adminState !== stated),
      "a host is not back": rollback && shown.isAnyGone,
      "data would be lost": !rollback && shown.wouldLoseData,
      "a JournalNode may stop": mayStop.includes(`dn${hdfs.journalNode}`),
      "a host may stop after a rollback": rollback && mayStop.length > 0,
      "the maintenance is over": until && Date.parse(until) <= shown.time,
    };
    this.harms.push(...Object.keys(claims).filter((claim) => claims[claim]));
  }

  async run({ rollback = false, isWatching = false } = {}) {
    const { hdfs } = this;
    Object.assign(this, {
      calls: 0,
      cleared: [],
      stop: new AbortController(),
    });
    hdfs.calls = [];
    const byHand = ({ hosts, state, until }) => {
      const entries = hosts.map(({ hostname }) => ({
        hostName: hostname,
        adminState: state,
        maintenanceExpireTimeInMS: until,
      }));
      if (!hdfs.isJson)
        return hdfs.deploy(`${hdfs.file}\n${hosts.map(({ address }) => address).join("\n")}\n`);
      const old = JSON.parse(hdfs.file);
      const kept = old.map((one) => ({
        ...one,
        ...entries.find(({ hostName }) => hostName === one.hostName),
      }));
      hdfs.deploy(
        JSON.stringify([
          ...kept,
          ...entries.filter((one) => !old.some(({ hostName }) => hostName === one.hostName)),
        ]),
      );
    };
    const options = {
      rollback,
      wait: WAIT,
      signal: this.stop.signal,
      ...(isWatching && { hostsFile: undefined, onStage: byHand }),
    };
    const result = await hdfs.apply(this.plan, options).catch((error) => {
      if (error !== KILLED && !isTopoError(error)) throw error;
      if (error !== KILLED && hdfs.calls.length > 0) this.harms.push("it threw after it had begun");
      return { obstacles: [{ code: error.code ?? "killed" }], mayStop: [] };
    });
    if (result.done) this.#judge(result, { rollback, isWatching });
    else if (result.mayStop.length > 0 || !result.obstacles[0])
      this.harms.push("it stopped unclearly");
    if (isWatching && hdfs.calls.some((name) => !name.startsWith("may")))
      this.harms.push("a watcher made a change");
    return result;
  }

  /** Ends every fault, and has the NameNodes agree on others' edits. */
  calm() {
    const { hdfs } = this;
    this.isCalm = true;
    hdfs.obstacles = [];
    for (const host of hdfs.hosts) Object.assign(host, { stoppedAt: undefined, stuck: 0 });
    for (const nameNode of hdfs.nameNodes) {
      Object.assign(nameNode, { silentUntil: 0, safeUntil: 0 });
      hdfs.failOver(nameNode);
    }
    hdfs.pass(1000);
    // A host that was dead when it left has copied nothing, so it starts again from service.
    hdfs.deploy(
      entryIn(hdfs.file, 5, hdfs.isJson).adminState === "NORMAL"
        ? this.first.file
        : withHost5(this.first),
    );
    this.plan.maintenanceSeconds &&= 3600;
  }
}

test("no false yes, no lost line and no endless wait", { timeout: 0 }, async () => {
  const endings = {};
  const failures = [];
  for (let seed = FROM; seed < FROM + RUNS; seed++) {
    const trial = new Trial(seed);
    const { hdfs, ids, harms, below } = trial;
    const runs = [{ isWatching: below(5) === 0 }, { rollback: below(2) === 0 }];
    for (const run of runs) {
      const { done, obstacles } = await trial.run(run).catch((cause) => {
        throw new Error(`Seed ${seed}`, { cause });
      });
      for (const { code } of done ? [{ code: "done" }] : obstacles)
        endings[code] = (endings[code] ?? 0) + 1;
    }
    // A cluster that is well is never refused, and a rollback leaves the file as it was.
    if (seed % 4 === 0) {
      trial.calm();
      const before = hdfs.file;
      const { mayStop } = await trial.run();
      if (mayStop.length !== ids.filter((id) => id !== hdfs.journalNode).length)
        harms.push("it did not finish");
      if (!(await trial.run({ rollback: true })).done) harms.push("it did not roll back");
      if (hdfs.file.replace(/\s/g, "") !== before.replace(/\s/g, ""))
        harms.push("the file is not as it was");
    }
    if (harms.length > 0) failures.push({ seed, harms });
  }
  if (process.env.DECOMMISSION_RUNS) console.log(endings);
  expect(failures.slice(0, 20)).toEqual([]);
  // The faults must bite, and leave enough runs that finish.
  expect(endings.done).toBeGreaterThan(RUNS / 2);
  expect(Object.keys(endings)).toEqual(
    expect.arrayContaining([
      ...["killed", "interrupted", "timeout", "command-failed", "silent-name-node", "no-active"],
      ...["undone", "not-registered", "file-differs", "dead-host", "open-files", "no-room"],
      ...["data-loss", "maintenance-expired"],
    ]),
  );
});
