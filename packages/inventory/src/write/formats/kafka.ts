// The line for each broker's own server.properties.
import { propertyValue } from "../properties";
import type { Writer } from "../target";

export const writer: Writer = {
  holds: ["locations", "broker ids"],
  *write({ hosts, depth }, target) {
    for (const { name, brokerId, location } of hosts) {
      yield `# ${name}${brokerId === undefined ? "" : ` (broker ${brokerId})`}`;
      yield `broker.rack=${propertyValue(depth === 1 ? location.slice(1) : location)}`;
    }
    if (depth > 1) {
      target.losses.push(
        "Kafka has no levels: to it, two racks of one site are as far apart as any two.",
      );
    }
  },
};
