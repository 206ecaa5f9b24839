import { describeConfigsV4, metadataV10 } from "@platformatic/kafka";
import type { BrokerState } from "@topo/audit";
import { TopoError } from "@topo/core";
import { withPort } from "topo-internal";
import type { ThrottleOwner } from "../cluster";
import { type Answered, errorOf, FORBIDDEN } from "./causes";
import type { Link, Links, Send } from "./links";

export const RESOURCE_TYPES = { topic: 2, broker: 4 } as const;

/** Finds the broker that each request must go to. */
export class Brokers {
  constructor(readonly links: Links) {}

  to({ host, port }: { host: string; port: number }): Link {
    return this.links.to(withPort(host, port));
  }

  async withId(id: number | string): Promise<Link> {
    const broker = (await this.metadata([])).brokers.find(({ nodeId }) => nodeId === Number(id));
    if (broker) return this.to(broker);
    throw new TopoError("cannot-read", `Broker ${id} is down. Start it, and try again.`);
  }

  /** With KRaft any broker passes a request on. With ZooKeeper only the controller takes it. */
  async toController<Answer extends Answered>(talk: (send: Send) => Promise<Answer[]>) {
    const answers = await (await this.links.any()).exchange(talk);
    if (!answers.some((answer) => errorOf(answer) === "NOT_CONTROLLER")) return answers;
    const { controllerId } = await this.metadata([]);
    return controllerId < 0 ? answers : (await this.withId(controllerId)).exchange(talk);
  }

  /** `null` asks for all topics. It never creates one. */
  async metadata(topics: readonly string[] | null, { withRights = false } = {}) {
    const link = await this.links.any();
    return link.exchange((send) => send(metadataV10.api, topics && [...topics], false, withRights));
  }

  async forbidden(names: readonly string[]): Promise<string[]> {
    const { topics } = await this.metadata(names);
    return topics.flatMap((topic) => (errorOf(topic) === FORBIDDEN ? topic.name! : []));
  }

  async configs(
    link: Link,
    owner: ThrottleOwner,
    names: readonly string[],
    keys: readonly string[],
  ) {
    const resources = names.map((resourceName) => ({
      resourceType: RESOURCE_TYPES[owner],
      resourceName,
      configurationKeys: [...keys],
    }));
    const answer = await link.exchange((send) =>
      send(describeConfigsV4.api, resources, false, false),
    );
    return answer.results;
  }

  /** The cluster lists a broker until its session ends, so each one is asked if it is there. */
  async greeted(members: metadataV10.MetadataResponse["brokers"]): Promise<BrokerState[]> {
    const brokers = await Promise.all(
      members.map(async ({ nodeId: id, host, port, rack }) => {
        const greeting = this.to({ host, port }).exchange(async () => undefined);
        const fault = await greeting.catch(({ message }: Error) => message);
        return { id, host, port, rack: rack?.trim() || undefined, fault };
      }),
    );
    if (brokers.some(({ fault }) => !fault)) return brokers.sort((a, b) => a.id - b.id);
    const message = `No broker answers at the address that it advertises. ${brokers[0]?.fault ?? ""}`;
    throw new TopoError("cannot-read", message);
  }
}
