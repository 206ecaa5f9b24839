import { type Block, COPY } from "../../../model/block";
import type { Host } from "../../../model/host";

/** The default of `dfs.balancer.getBlocks.min-block-size`. */
const SMALLEST_MOVED = 10 * 2 ** 20;

/** The balancer never lowers the number of racks that a block is on. That bounds what a rack can hold. */
export class RackBounds {
  replicas = 0;
  bytes = 0;
  smallBytes = 0;
  largest = 1;
  /** One replica of each block that is on every rack. */
  least = 0;
  /** Groups that survive the loss of any rack, but would not after moves that the balancer allows. */
  tightGroups = 0;
  /** The bytes of blocks, by the most replicas that one rack may have of each. */
  readonly #byMostInRack: number[] = [];
  readonly #rackOf: (number | undefined)[] = [];
  readonly #largestRack: number;

  constructor(readonly racks: readonly (readonly Host[])[]) {
    for (const [rack, hosts] of racks.entries())
      for (const { id } of hosts) this.#rackOf[id] = rack;
    this.#largestRack = racks.reduce((most, { length }) => Math.max(most, length), 0);
  }

  add(block: Block): void {
    const bytes = block.replicaBytes();
    const racks: number[] = [];
    const counts: number[] = [];
    let replicas = 0;
    for (let index = 0; index < block.count; index++) {
      const rack = this.#rackOf[block.hostIds[index]!];
      if (rack === undefined || (block.states[index]! & COPY) === 0) continue;
      replicas++;
      const at = racks.includes(rack) ? racks.indexOf(rack) : racks.push(rack) - 1;
      counts[at] = (counts[at] ?? 0) + 1;
    }
    if (replicas === 0) return;
    const most = replicas - racks.length + 1;
    this.#byMostInRack[most] = (this.#byMostInRack[most] ?? 0) + bytes;
    this.replicas += replicas;
    this.bytes += replicas * bytes;
    this.largest = Math.max(this.largest, bytes);
    if (block.bytes < SMALLEST_MOVED) this.smallBytes += replicas * bytes;
    if (racks.length === this.racks.length) this.least += bytes;
    if (!block.striped) return;
    const fullest = Math.max(...counts);
    const mayGather =
      Math.min(most, this.#largestRack) > Math.max(fullest, replicas - block.needed);
    if (mayGather && fullest <= block.target - block.needed) this.tightGroups++;
  }

  most(hosts: number): number {
    return this.#byMostInRack.reduce(
      (total, bytes, most) => total + bytes * Math.min(most, hosts),
      0,
    );
  }
}
