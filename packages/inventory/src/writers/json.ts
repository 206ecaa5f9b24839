import { inventoryToJson } from "../json";
import type { Writer } from "./target";

export const writer: Writer = {
  holds: "everything",
  // One host a line, so that a change to a host is a change to a line.
  *write(inventory) {
    const { hosts, ...settings } = inventoryToJson(inventory);
    yield "{";
    for (const [key, value] of Object.entries(settings))
      yield `  "${key}": ${JSON.stringify(value)},`;
    yield '  "hosts": [';
    for (const [index, host] of hosts.entries()) {
      yield `    ${JSON.stringify(host)}${index < hosts.length - 1 ? "," : ""}`;
    }
    yield "  ]";
    yield "}";
  },
};
