import type { HostRecord } from "@topo/inventory";
import { LossTally } from "../audit/loss";
import type { HostState } from "../listing/block";
import type { HostStatus } from "../status/host-status";

/** A host or a domain, with what the audit counts there. */
export class Place {
  readonly loss = new LossTally();
  /** For a walk over one block's hosts: the last walk to come by, and how many times it did. */
  lastWalk = 0;
  visits = 0;

  constructor(
    readonly id: number,
    readonly path: string,
    readonly depth: number,
    /** Undefined just below the root. */
    readonly parent: Place | undefined,
  ) {}
}

/** What the inputs say of a host. */
export interface Identity {
  /** A DataNode's address and port, or a broker's id. */
  readonly name: string;
  readonly hostname?: string;
  readonly record?: HostRecord;
  readonly status?: HostStatus;
  /** Where the cluster itself has the host. */
  readonly ownLocation?: string;
  /** Undefined when nothing places the host. */
  readonly knownLocation?: string;
  state: HostState;
}

/** A host in the tree. `replicas` and `bytes` are known once the listings have been read. */
export interface Member extends Identity {
  readonly id: number;
  readonly location: string;
  readonly place: Place;
  readonly rack: Place;
  replicas: number;
  bytes: number;
}

export function isRunning({ state }: Member): boolean {
  return state !== "dead" && state !== "maintenance" && state !== "unlisted";
}

export function isInDefaultRack({ rack }: Member): boolean {
  return rack.path.endsWith("/default-rack");
}
