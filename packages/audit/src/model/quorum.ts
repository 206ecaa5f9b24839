/** Servers beside the replicas, such as JournalNodes, of which enough must stay up. */
export interface Quorum {
  /** What messages call it, such as `the JournalNodes`. */
  readonly name: string;
  /** The host of each member, named as for `done`. It need not hold replicas. */
  readonly hosts: readonly string[];
  /** Those of `hosts` whose member is known to be down or behind. */
  readonly down?: readonly string[];
  /** The members that must stay up. Default: a majority. */
  readonly needs?: number;
  /** By one of `hosts`, the other names and addresses of its machine. */
  readonly aliases?: Readonly<Record<string, readonly string[]>>;
  /** Those of `hosts` that may be any machine, unless a server or a table's row has that name. */
  readonly unplaced?: readonly string[];
  /** Those of `hosts` that lead. They restart last. */
  readonly active?: readonly string[];
  /** Why the members could not be read, and the cure. No host may then stop. */
  readonly unread?: string;
  /** Why it is not known which members are up, and the cure. No member may then stop. */
  readonly unsure?: string;
  /** With `unread` or `unsure`: no waiting will change that. */
  readonly lasting?: boolean;
}
