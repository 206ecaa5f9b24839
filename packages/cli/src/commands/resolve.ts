import { printable } from "topo-internal";
import { usageError } from "../arguments";
import { defineCommand, jsonOption } from "../command";
import { clusterOptions } from "../sources/cluster";
import { readHosts } from "../sources/host-list";
import { openSource, sourceOptions } from "../sources/source";

export const command = defineCommand({
  usage: "HOST…",
  operands: { min: 0, max: Infinity },
  description:
    "Prints the location of each host, one a line. An unknown host gets a fallback of the right\ndepth and a warning. For a NameNode, write a script with topo script.",
  options: {
    ...sourceOptions,
    ...clusterOptions,
    hosts: { value: "FILE", help: "More hosts, as in a workers file; - is standard input" },
    strict: { help: "Fail on an unknown host" },
    ...jsonOption,
  },
  examples: [
    "topo resolve --table topology.data dn1 192.0.2.21",
    "topo resolve --script ./topology.sh 192.0.2.11",
    "topo resolve --conf /etc/hadoop/conf --hosts /etc/hadoop/conf/workers",
    "topo resolve --dns-template '{host}.{rack}.{dc}.example' dn1.rack1.east.example",
  ],
  async run(context, values, operands) {
    if (operands.length === 0 && values.hosts === undefined) {
      throw usageError("topo resolve needs HOST… or --hosts FILE. See: topo resolve --help");
    }
    const listed = values.hosts === undefined ? [] : await readHosts(context, values.hosts);
    const names = operands.concat(listed.map(({ name }) => name));
    const source = await openSource(context, { ...values, onlyLooksUp: true });
    const hosts = await source.resolve(names, { strict: values.strict });
    if (values.json) await context.printJson({ hosts });
    else await context.print(hosts.map(({ location }) => printable(location)));
    return 0;
  },
});
