import type { BrokerLogs, BrokerState, KafkaSnapshot } from "@topo/audit";

export interface ConnectOptions {
  /** `HOST:PORT[,…]` */
  readonly bootstrapServer: string;
  /** The path of a Java properties file, as Kafka's own tools take it. */
  readonly commandConfig?: string;
  /** Use Kafka's scripts on the PATH, even where the built-in client would do. */
  readonly tools?: boolean;
  /** The most milliseconds to wait for one answer. Default 30,000. */
  readonly timeout?: number;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Told, in a sentence, when Kafka's scripts are used, and why. */
  readonly onRoute?: (message: string) => void;
}

export type BrokerDisks = BrokerLogs & Required<Pick<BrokerLogs, "disks">>;

export interface Controllers {
  /** The active controller's id. Kafka's scripts do not tell ZooKeeper's. */
  readonly leader?: number;
  /** KRaft's quorum. Empty with ZooKeeper, where the active controller is a broker. */
  readonly voters: readonly {
    readonly id: number;
    readonly host?: string;
    /** Milliseconds since it last had all of the leader's log. Absent if never, or not known. */
    readonly lag?: number;
  }[];
}

/** A follower fetches at least twice a second, and KRaft itself gives a leader up after two. */
export const isCaughtUp = ({ lag = Infinity }: Controllers["voters"][number]) => lag <= 5000;

export interface PartitionName {
  readonly topic: string;
  readonly partition: number;
}

export interface Assignment extends PartitionName {
  readonly replicas: readonly number[];
  /** For each replica, a log directory or `any`. Naming the one that it is in ends a move from there. */
  readonly logDirs?: readonly string[];
}

/** The first offset on the leader's own disk, and the next to be written. */
export interface Offsets {
  readonly start: number;
  readonly end: number;
}

export interface Changes {
  /** Reassignments, moves between disks or elections. */
  readonly alter?: boolean;
  /** The topics to throttle, and with them the brokers. */
  readonly throttles?: readonly string[];
}

/** The throttles that are set on one broker or topic itself, by Kafka's keys. Null is set, but hidden. */
export type Throttles = Readonly<Record<string, string | null>>;
export type ThrottleOwner = "broker" | "topic";

export const THROTTLE_KEYS = {
  broker: ["leader.replication.throttled.rate", "follower.replication.throttled.rate"],
  topic: ["leader.replication.throttled.replicas", "follower.replication.throttled.replicas"],
} as const;

/** A broker's limit on moves between its own disks. */
export const DISK_THROTTLE_KEY = "replica.alter.log.dirs.io.max.bytes.per.second";

/**
 * Every call has a time limit, and fails with a `TopoError`. None tries again. Nor should the
 * caller, if the code is `not-allowed` or `invalid-setting`.
 */
export interface KafkaReader {
  /** The members, without the cost of reading any topic. */
  brokers(): Promise<readonly BrokerState[]>;
  snapshot(): Promise<KafkaSnapshot>;
  /** Every log, those of hidden topics too. A broker that does not answer is left out. */
  logDirs(brokers: readonly number[]): Promise<BrokerDisks[]>;
  /** By partition, such as `orders-3`. One whose leader does not answer is left out. Not with Kafka's scripts. */
  offsets?(): Promise<ReadonlyMap<string, Offsets>>;
  /** Of some topics that a snapshot lacks, those that the account may be forbidden to see. */
  forbidden(topics: readonly string[]): Promise<readonly string[]>;
  /** Undefined where the release or the route can never tell. A read that fails throws. */
  controllers(): Promise<Controllers | undefined>;
  /** To tell whether two names are one machine. Empty for a name that does not resolve here. */
  addressesOf?(host: string): Promise<readonly string[]>;
  /** By broker id or topic. It throws unless it read them all; a topic that is gone has none. */
  throttles(owner: ThrottleOwner, names: readonly string[]): Promise<Map<string, Throttles>>;
  close(): Promise<void>;
}

/** A call that fails may still have taken effect, wholly or in part. Read the cluster back. */
export interface KafkaCluster extends KafkaReader {
  /** Throws for the rights that the account lacks, and changes nothing. Kafka's scripts cannot ask. */
  checkRights?(changes: Changes): Promise<void>;
  /** Neither this nor `cancel` touches a throttle. */
  reassign(partitions: readonly Assignment[]): Promise<void>;
  /** A partition that is not being reassigned is no error. */
  cancel(partitions: readonly Assignment[]): Promise<void>;
  /** `undefined` deletes a key. Every owner is tried before the first failure is thrown. */
  setThrottles(
    owner: ThrottleOwner,
    changes: ReadonlyMap<string, Readonly<Record<string, string | undefined>>>,
  ): Promise<void>;
  /** Makes each partition's first replica its leader. One that leads already is no error. */
  electLeaders(partitions: readonly PartitionName[]): Promise<void>;
}
