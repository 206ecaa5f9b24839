import { bareName } from "../../hosts/record";
import type { Writer } from "../target";

// Hadoop's start scripts hand each word to ssh unquoted.
const SSH_HOST = /^[\p{L}\d_:][\p{L}\d_.:%-]*$/u;

export const writer: Writer = {
  holds: [],
  write({ hosts }, target) {
    target.losses.push("The workers format holds no locations.");
    return new Set(hosts.map((host) => target.name(bareName(host), SSH_HOST, host)));
  },
};
