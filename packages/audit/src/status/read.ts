import { TopoError } from "@topo/core";
import { decodeText } from "@topo/inventory";
import { readDfsadminReport } from "./dfsadmin-report";
import type { HostStatus } from "./host-status";
import { readJmx } from "./jmx";

/** Reads `hdfs dfsadmin -report` or the NameNode's JMX page, whichever it is given. */
export function readHostStatus(
  input: string | Uint8Array,
  { file }: { file?: string } = {},
): HostStatus[] {
  const text = (typeof input === "string" ? input : decodeText(input)).trimEnd();
  const hosts = /^\s*\{/.test(text) ? readJmx(text.trim(), file) : readDfsadminReport(text, file);
  const addresses = new Set<string>();
  for (const { address } of hosts) {
    if (addresses.has(address)) {
      const message = `${address} is reported twice. Give one report, of one NameNode.`;
      throw new TopoError("damaged-report", message, { file });
    }
    addresses.add(address);
  }
  return hosts;
}
