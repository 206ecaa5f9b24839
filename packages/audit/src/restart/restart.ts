import type { Survey } from "../audit/survey";
import type { Fleet } from "../cluster/fleet";
import { inTreeOrder, isRunning, type Member, namesOf } from "../cluster/member";
import { type Block, DEPENDABLE, MAX_REPLICAS, READABLE } from "../listing/block";
import type { RestartPlan } from "../report";
import { isMissing } from "../systems/missing";
import { HostPairs } from "./host-pairs";

/**
 * Finds batches of hosts that can be down together, without holding the blocks.
 *
 * A block that can spare `s` of its replicas has them split into `s` groups. If no two hosts of a
 * group share a batch, no batch takes more than `s`. So only pairs of hosts need remembering. Groups
 * that span racks lead to a batch for each rack, and groups within racks to batches of one host from
 * every rack; both are tried, and the shorter plan wins.
 */
export class RestartPlanner {
  readonly #fleet: Fleet;
  readonly #acrossRacks = new HostPairs();
  readonly #withinRacks = new HostPairs();
  readonly #blocked = new Set<number>();
  /** The current block's dependable hosts, sorted by rack, and those racks. */
  readonly #hosts = new Int32Array(MAX_REPLICAS);
  readonly #racks = new Int32Array(MAX_REPLICAS);

  constructor(
    fleet: Fleet,
    readonly options: { readonly ignoreSingleReplica?: boolean },
  ) {
    this.#fleet = fleet;
  }

  file(): void {}

  block(block: Block): void {
    if (isMissing(block) || (this.options.ignoreSingleReplica && block.asksForOneReplica())) return;
    const writeQuorum = this.#fleet.system.writeQuorum(block) ?? block.countIn(READABLE);
    const count = this.#gather(block);
    const quorum = block.countIn(READABLE) >= writeQuorum ? writeQuorum : 0;
    const keep = Math.max(block.needed, quorum) + block.unverified;
    if (count > keep) {
      this.#groupAcrossRacks(count, count - keep);
      this.#groupWithinRacks(count, keep);
      return;
    }
    for (let index = 0; index < block.count; index++) {
      if (block.states[index]! & READABLE) this.#blocked.add(block.hosts[index]!);
    }
  }

  plan({ gaps }: Survey): RestartPlan {
    const members = inTreeOrder(this.#fleet.members).filter(isRunning);
    if (gaps.length > 0) return { batches: [], blocked: namesOf(members) };
    const isBlocked = ({ id }: Member) => this.#blocked.has(id);
    const free = members.filter((member) => !isBlocked(member)).map(({ id }) => id);
    const across = this.#acrossRacks.split(free);
    const within = this.#withinRacks.split(free);
    const batches = within.length < across.length ? within : across;
    return {
      batches: batches.map((batch) => batch.map((id) => this.#fleet.members[id]!.name)),
      blocked: members.filter(isBlocked).map(({ name }) => name),
    };
  }

  #gather(block: Block): number {
    const hosts = this.#hosts;
    const racks = this.#racks;
    const { rackIds } = this.#fleet;
    let count = 0;
    let parts = 0;
    for (let index = 0; index < block.count; index++) {
      const part = block.striped ? 1 << block.parts[index]! : 0;
      if ((block.states[index]! & DEPENDABLE) === 0 || parts & part) continue;
      parts |= part;
      const host = block.hosts[index]!;
      const rack = rackIds[host]!;
      let at = count++;
      for (; at > 0 && racks[at - 1]! > rack; at--) {
        hosts[at] = hosts[at - 1]!;
        racks[at] = racks[at - 1]!;
      }
      hosts[at] = host;
      racks[at] = rack;
    }
    return count;
  }

  /** Deals the hosts out like cards, so that neighbours in a rack land in different groups. */
  #groupAcrossRacks(count: number, groups: number): void {
    for (let at = groups; at < count; at++) {
      for (let other = at - groups; other >= 0; other -= groups) {
        this.#separate(this.#acrossRacks, at, other);
      }
    }
  }

  /** Joins `joins` hosts to the group before them, preferring those that share its rack. */
  #groupWithinRacks(count: number, joins: number): void {
    const racks = this.#racks;
    let near = 0;
    for (let at = 1; at < count && near < joins; at++) if (racks[at] === racks[at - 1]) near++;
    let far = joins - near;
    for (let at = 1, groupStart = 0; at < count; at++) {
      const isJoined = (racks[at] === racks[at - 1] ? near-- : far--) > 0;
      if (!isJoined) groupStart = at;
      for (let other = groupStart; other < at; other++)
        this.#separate(this.#withinRacks, at, other);
    }
  }

  #separate(pairs: HostPairs, a: number, b: number): void {
    const hosts = this.#hosts;
    // One host can hold two parts of a striped group.
    if (hosts[a] === hosts[b]) this.#blocked.add(hosts[a]!);
    else pairs.add(hosts[a]!, hosts[b]!);
  }
}
