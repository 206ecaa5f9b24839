import { distanceByPath } from "@topo/core";
import { defineCommand, jsonOption } from "../command";
import { hostPaths } from "../sources/host-paths";
import { sourceOptions } from "../sources/source";

export const command = defineCommand({
  usage: "A B",
  operands: { min: 2, max: 2 },
  description: [
    "Prints the hops between two hosts: 0 to itself, 2 in one rack, 4 one level up, and so on.",
    "A host is a name, an address or a full path. Two full paths need no source.",
  ].join("\n"),
  options: { ...sourceOptions, ...jsonOption },
  examples: [
    "topo distance /d1/r1/h1 /d2/r3/h7",
    "topo distance --table topology.data dn1 192.0.2.21",
  ],
  async run(context, values, operands) {
    const [a, b] = await hostPaths(context, values, operands);
    const distance = distanceByPath(a!, b!);
    if (values.json) await context.printJson({ a, b, distance });
    else await context.print([`${distance}`]);
    return 0;
  },
});
