import { TopoError } from "@topo/core";
import { groupBy } from "topo-internal";
import {
  DISK_THROTTLE_KEY,
  type KafkaCluster,
  type ThrottleOwner,
  type Throttles,
} from "../kafka/cluster";
import { isRestricted } from "../kafka/shared";
import { withSpace } from "../kafka/volumes";
import { unlisting } from "./checks";
import type { Memory, Request } from "./decide";
import { locate } from "./position";
import type { Setting } from "./throttle-record";
import { idOf, isReachable, ownerOf, throttlesFor, type Write } from "./throttles";
import { type Seen, type View, viewOf } from "./view";

/** One run's reads of a cluster, and its writes of throttles. */
export class Session {
  #clusterId: string | undefined;
  /** The last value that Kafka accepted for each throttle, for the releases that hide them. */
  readonly #accepted = new Map<string, string | undefined>();

  /** `knownIds` are the cluster's id as the plan's folder has it. */
  constructor(
    readonly cluster: KafkaCluster,
    readonly knownIds: readonly (string | undefined)[],
  ) {}

  get clusterId(): string | undefined {
    return this.#clusterId;
  }

  async view(): Promise<View> {
    const view = await viewOf(this.cluster);
    const { clusterId } = view;
    const other = [...this.knownIds, this.#clusterId].find((id) => id && id !== clusterId);
    if (clusterId && other) {
      const message = `The plan's folder is for cluster ${other}, but this is cluster ${clusterId}. Check --bootstrap-server.`;
      throw new TopoError("unrelated-inputs", message);
    }
    this.#clusterId ??= clusterId;
    return view;
  }

  /** The metadata, and the disks and throttles that the work at hand depends on. */
  async look({ route, rate }: Request, { furthest, throttles }: Memory): Promise<Seen> {
    const view = await this.view();
    const { running, next, left } = locate(route, { view }, furthest);
    const steps = running.steps.length > 0 ? running.steps : next.steps;
    const diskMoves = [...route.diskMoves.values()];
    const { drained, drainedDisks = [] } = route.plan;
    const brokers = [
      ...steps.flatMap(({ from, replicas }) => [...from, ...replicas]),
      ...[...diskMoves, ...drainedDisks].map(({ broker }) => broker),
      ...(left.length === 0 && drained.length + drainedDisks.length > 0 ? view.brokers.keys() : []),
    ];
    const wanted = throttlesFor({ steps, diskMoves }, rate);
    const seen = await this.read(view, throttles.settings, brokers, wanted);
    const isBlind = left.length === 0 && unlisting(route, seen).length > 0;
    return isBlind ? { ...seen, isRestricted: await isRestricted(this.cluster) } : seen;
  }

  /** Adds the throttles of `settings` and `more` to a view, and the disks of `brokers`. */
  async read(
    view: View,
    settings: readonly Setting[],
    brokers: readonly number[] = [],
    more: readonly Write[] = [],
  ): Promise<Seen> {
    const { cluster } = this;
    if (view.doubts.length > 0)
      return { view, dirs: new Map(), throttles: new Map(), hiddenTopics: [] };
    const movers = settings.flatMap(({ key, name }) => (key === DISK_THROTTLE_KEY ? +name : []));
    const asked = [...new Set([...brokers, ...movers])].filter((id) => view.brokers.has(id));
    const dirs = asked.length > 0 ? withSpace(await cluster.logDirs(asked)) : [];
    const throttles = new Map<string, Throttles>();
    const reachable = [...settings, ...more].filter((key) => isReachable(key, view));
    for (const [owner, keys] of groupBy(reachable, ({ owner }) => owner)) {
      const names = [...new Set(keys.map(({ name }) => name))];
      const found = await cluster.throttles(owner, names);
      for (const name of names)
        throttles.set(ownerOf({ owner, name }), this.#revealed(owner, name, found.get(name)));
    }
    const unseen = settings.filter((each) => each.owner === "topic" && !isReachable(each, view));
    const hiddenTopics = unseen[0] ? await cluster.forbidden(unseen.map(({ name }) => name)) : [];
    return { view, dirs: new Map(dirs.map((one) => [one.broker, one])), throttles, hiddenTopics };
  }

  async write(writes: readonly Write[]): Promise<void> {
    for (const [owner, owned] of groupBy(writes, ({ owner }) => owner)) {
      const changes = [...groupBy(owned, ({ name }) => name)].map(
        ([name, own]) =>
          [name, Object.fromEntries(own.map(({ key, value }) => [key, value]))] as const,
      );
      await this.cluster.setThrottles(owner, new Map(changes));
      for (const write of owned) this.#accepted.set(idOf(write), write.value);
    }
  }

  #revealed(owner: ThrottleOwner, name: string, values: Throttles = {}): Throttles {
    const accepted = (key: string) => this.#accepted.get(idOf({ owner, name, key } as Write));
    return Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, value ?? accepted(key) ?? null]),
    );
  }
}
