// NameNodes in small, on a virtual clock. Their rules follow DatanodeManager.refreshDatanodes,
// DatanodeAdminDefaultMonitor and both hosts file managers. They read those files by themselves.
import { TopoError } from "@topo/core";
import { applyHdfsPlan } from "../src/index";

export const EPOCH = 1_800_000_000_000;
export const addressOf = (id) => `192.0.2.${id}:9866`;
const LEAVING = {
  "Decommission In Progress": "Decommissioned",
  "Entering Maintenance": "In Maintenance",
};
const DEAD_AFTER = 8000;

/** What a hosts file makes of host `id`: its entry, or undefined if it is shut out. */
export function entryIn(text, id, isJson) {
  const isIt = (name) => [`dn${id}`, `192.0.2.${id}`, addressOf(id)].includes(name);
  if (!isJson) {
    const words = text.replace(/#.*/g, "").split(/\s+/);
    return { adminState: words.some(isIt) ? "DECOMMISSIONED" : "NORMAL" };
  }
  const entries = JSON.parse(text || "[]").map((entry) => ({ adminState: "NORMAL", ...entry }));
  const admitsAll = entries.every(({ adminState }) => adminState !== "NORMAL");
  const own = entries.find(({ hostName }) => isIt(hostName));
  return own ?? (admitsAll ? { adminState: "NORMAL" } : undefined);
}

export class SimulatedHdfs {
  time = 0;
  /** Blocks that each leaving host copies in a second. */
  speed = 4;
  /** Wraps every call, so that a test can fail it before or after it takes effect. */
  around = (_name, _args, call) => call();
  /** What fsck would find in the way of any stage. */
  obstacles = [];
  /** The host whose machine a quorum needs, and one that holds the only other copy of a block. */
  journalNode = undefined;
  lastCopyOn = undefined;
  calls = [];

  /** `services` gives each name service's number of NameNodes. */
  constructor({
    hosts = 6,
    services = [2],
    file = "",
    isJson = false,
    blocks = 8,
    settings = {},
  } = {}) {
    Object.assign(this, { file, isJson });
    this.settings = {
      "dfs.namenode.decommission.interval": "2s",
      "dfs.heartbeat.interval": "1",
      "dfs.hosts.exclude": "/etc/hadoop/exclude",
      ...(isJson && {
        "dfs.hosts": "/etc/hadoop/hosts.json",
        "dfs.namenode.hosts.provider.classname": "blockmanagement.CombinedHostFileManager",
      }),
      ...settings,
    };
    this.hosts = Array.from({ length: hosts }, (_, at) => ({
      id: at + 1,
      address: addressOf(at + 1),
      hostname: `dn${at + 1}`,
      blocks,
      stoppedAt: undefined,
      /** By name service: the blocks that exist nowhere else yet. */
      left: services.map(() => blocks),
      /** Those of them that cannot be copied, and whether that is because their file is open. */
      stuck: 0,
      isOpen: false,
    }));
    this.nameNodes = services.flatMap((count, service) =>
      Array.from({ length: count }, (_, at) => ({
        host: `nn${service}${at}`,
        service,
        state: at === 0 ? "active" : "standby",
        file,
        silentUntil: 0,
        safeUntil: 0,
        nodes: new Map(),
      })),
    );
    for (const nameNode of this.nameNodes) this.restart(nameNode, 0);
  }

  host = (id) => this.hosts[id - 1];
  isLive = ({ stoppedAt }) => stoppedAt === undefined || this.time - stoppedAt < DEAD_AFTER;
  statesOf = (id) => this.nameNodes.map(({ nodes }) => nodes.get(id)?.state);

  /** The stored plan that takes these stages of hosts out of service. */
  plan(stages, maintenanceSeconds = undefined) {
    return {
      version: 1,
      change: maintenanceSeconds ? "maintenance" : "decommission",
      maintenanceSeconds,
      blockPools: ["BP-0"],
      hosts: this.hosts.map(({ address, hostname }) => ({ address, hostname, location: "/r" })),
      stages: stages.map((ids) => ({ hosts: ids.map(addressOf), replicas: 0, bytes: 0 })),
      rules: {},
    };
  }

  /** It reads its file again, and forgets the hosts that are not running. */
  restart(nameNode, safeMode) {
    nameNode.safeUntil = this.time + safeMode;
    nameNode.nodes.clear();
    nameNode.read = nameNode.file;
    this.#register(nameNode);
  }

  failOver(nameNode) {
    for (const one of this.nameNodes.filter(({ service }) => service === nameNode.service))
      one.state = one === nameNode ? "active" : "standby";
  }

  refresh(nameNode) {
    nameNode.read = nameNode.file;
    for (const id of nameNode.nodes.keys()) this.#administer(nameNode, this.host(id));
  }

  /** What an operator, or Puppet, does: the same file everywhere, and a refresh. */
  deploy(text) {
    this.file = text;
    for (const nameNode of this.nameNodes) {
      nameNode.file = text;
      this.refresh(nameNode);
    }
  }

  #register(nameNode) {
    for (const host of this.hosts) {
      if (host.stoppedAt !== undefined || nameNode.nodes.has(host.id)) continue;
      nameNode.nodes.set(host.id, { state: "In Service" });
      this.#administer(nameNode, host);
    }
  }

  #administer({ nodes, read }, host) {
    const entry = entryIn(read, host.id, this.isJson);
    if (!entry) return nodes.delete(host.id);
    const { adminState, maintenanceExpireTimeInMS: expiry = Infinity } = entry;
    const node = Object.assign(nodes.get(host.id), { expiry });
    const enter = (leaving) => {
      if (node.state === leaving || node.state === LEAVING[leaving]) return;
      Object.assign(node, { state: this.isLive(host) ? leaving : LEAVING[leaving], count: 0 });
    };
    if (adminState === "IN_MAINTENANCE" && EPOCH + this.time < expiry)
      enter("Entering Maintenance");
    else if (adminState === "DECOMMISSIONED") enter("Decommission In Progress");
    else node.state = "In Service";
  }

  #second() {
    this.time += 1000;
    const interval = Number.parseInt(this.settings["dfs.namenode.decommission.interval"], 10);
    const isTick = (this.time / 1000) % interval === 0;
    for (const nameNode of this.nameNodes) {
      this.#register(nameNode);
      const { service, state, safeUntil, nodes } = nameNode;
      let places = Number(
        this.settings["dfs.namenode.decommission.max.concurrent.tracked.nodes"] ?? 100,
      );
      for (const [id, node] of nodes) {
        const { left, stuck, stoppedAt } = this.host(id);
        if (isTick && node.state.includes("Maintenance") && EPOCH + this.time >= node.expiry)
          node.state = "In Service";
        if (!LEAVING[node.state] || places-- <= 0) continue;
        if (state === "active" && this.time >= safeUntil && stoppedAt === undefined && node.count)
          left[service] = Math.max(Math.min(stuck, left[service]), left[service] - this.speed);
        if (!isTick) continue;
        node.count = left[service];
        if (node.count === 0) node.state = LEAVING[node.state];
      }
    }
  }

  pass(milliseconds) {
    for (let passed = 0; passed < milliseconds; passed += 1000) this.#second();
  }

  #view({ host, service, state, silentUntil, safeUntil, nodes }) {
    const name = `http://${host}:9870`;
    if (this.time < silentUntil)
      return { name, host, service: `ns${service}`, error: `${name} is down.` };
    const dataNodes = [];
    for (const [id, { state: adminState, count }] of nodes) {
      const own = this.host(id);
      const { address, hostname, blocks, stoppedAt = this.time, stuck, isOpen } = own;
      const blocksLeft = LEAVING[adminState] && count;
      dataNodes.push({
        address,
        hostname,
        adminState,
        isLive: this.isLive(own),
        lastContact: (this.time - stoppedAt) / 1000,
        blocks,
        bytes: blocks * 1000,
        blocksLeft,
        inOpenFiles: blocksLeft && isOpen ? Math.min(stuck, blocksLeft) : 0,
      });
    }
    return {
      name,
      host,
      service: `ns${service}`,
      state,
      blockPoolId: `BP-${service}`,
      isInSafeMode: this.time < safeUntil,
      dataNodes,
      setting: (key) => this.settings[key],
    };
  }

  #call(name, args, call) {
    if (name !== "everyNameNode" && name !== "read") this.calls.push(name);
    return this.around(name, args, call);
  }

  #nameNode = (name) => this.nameNodes.find(({ host }) => host === name);
  #hostsAt = (addresses) => this.hosts.filter(({ address }) => addresses.includes(address));

  control = {
    everyNameNode: async () =>
      this.#call("everyNameNode", [], () => this.nameNodes.map((one) => this.#view(one))),
    mayRefresh: async () => this.around("mayRefresh", [], () => {}),
    refresh: async ({ host }) =>
      this.#call("refresh", [host], () => {
        const nameNode = this.#nameNode(host);
        if (this.time < nameNode.silentUntil) throw new TopoError("script-failed", "Refused.");
        this.refresh(nameNode);
      }),
    mayLeave: async (addresses) =>
      this.#call("mayLeave", [addresses], () => {
        const isOpen = this.#hostsAt(addresses).some((host) => host.isOpen);
        const open = { code: "open-blocks", message: "Open.", files: ["/logs/open"] };
        return { obstacles: this.obstacles, warnings: isOpen ? [open] : [] };
      }),
    mayStop: async (addresses) =>
      this.#call("mayStop", [addresses], () => {
        const keepOn = addresses.filter((address) => address === addressOf(this.journalNode));
        return {
          obstacles: this.wouldLoseData(addresses) ? [{ code: "data-loss", message: "Lost." }] : [],
          keepOn,
          quorums: keepOn.map(() => ({ code: "quorum-too-small", message: "It must stay on." })),
        };
      }),
  };

  wouldLoseData(addresses) {
    const holdsMore = ({ left }) => left.some((count) => count > 0);
    // An active NameNode that has restarted does not know the replicas of a stopped host.
    const forgets = ({ state, nodes }) => state === "active" && !nodes.has(this.lastCopyOn);
    const isLastCopyGone =
      this.lastCopyOn && (!this.isLive(this.host(this.lastCopyOn)) || this.nameNodes.some(forgets));
    return this.#hostsAt(addresses).some(holdsMore) || isLastCopyGone;
  }

  hostsFile = {
    name: "hosts",
    read: async () => this.#call("read", [], () => Buffer.from(this.file)),
    write: async (text) => this.#call("write", [text], () => Object.assign(this, { file: text })),
    deliver: async (host) =>
      this.#call("deliver", [host], () => Object.assign(this.#nameNode(host), { file: this.file })),
  };

  apply(plan, options = {}) {
    return applyHdfsPlan(this.control, plan, {
      hostsFile: this.hostsFile,
      wait: 60_000,
      time: () => EPOCH + this.time,
      clock: { now: () => this.time, sleep: async (milliseconds) => this.pass(milliseconds) },
      ...options,
    });
  }
}
