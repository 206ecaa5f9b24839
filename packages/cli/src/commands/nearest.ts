import { distanceByPath, NetworkTopology, parsePath } from "@topo/core";
import { printable } from "topo-internal";
import { defineCommand, jsonOption } from "../command";
import { randomOption, seedOption } from "../seed";
import { hostPaths } from "../sources/host-paths";
import { sourceOptions } from "../sources/source";

export const command = defineCommand({
  usage: "READER HOST…",
  operands: { min: 2, max: Infinity },
  description: [
    "Prints the hosts, nearest to the reader first. Ties are shuffled, which spreads the load.",
    "Each is a name, an address or a full path. The reader need not be listed.",
  ].join("\n"),
  options: { ...sourceOptions, ...seedOption, ...jsonOption },
  examples: [
    "topo nearest --table topology.data dn1 dn7 dn4 dn2",
    "topo nearest --table topology.data /west/rack1/client dn1 dn7",
  ],
  async run(context, values, operands) {
    const topology = new NetworkTopology<string>({ random: await randomOption(values) });
    const [reader, ...paths] = await hostPaths(context, values, operands, operands[0]);
    // A host is printed as it was first typed, and once.
    for (const [index, path] of paths.entries()) {
      if (!topology.has(path)) topology.add({ ...parsePath(path), data: operands[index + 1] });
    }
    const hosts = topology.sortByDistance(reader, topology.hosts()).map((host) => ({
      name: host.data!,
      location: host.location,
      distance: distanceByPath(reader!, host.path),
    }));
    if (values.json) await context.printJson({ reader, hosts });
    else await context.print(hosts.map(({ name }) => printable(name)));
    return 0;
  },
});
