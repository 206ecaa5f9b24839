// The output of `kafka-broker-api-versions`: `HOST:PORT (id: N rack: R) -> (`, then its APIs.
import type { Reader } from "../rows";
import { parseSpelling } from "../spelling";
import { eachLine, excerpt } from "../text";

const BROKER =
  /^(\S+):(\d{1,5})\s+\(id: +(\d{1,10}) +rack: (.*?)(?: isFenced: (true|false))?\)(?: *->.*)?$/;

export const read: Reader = (text, rows) => {
  rows.roster.listsServers = true;
  const endpoints = new Map<number, string>();
  const again = "Save the output of kafka-broker-api-versions again.";
  eachLine(text, (content, line) => {
    if (content[0] === "#" || !/^\S+\s+\(id:/.test(content)) return;
    const [, host, port, id, rack = "", fenced] = BROKER.exec(content) ?? [];
    const brokerId = Number(id);
    const endpoint = `${host}:${port}`;
    if (host === undefined) {
      rows.findings.malformed(line, `${excerpt(content)} is not a whole broker line.`, again);
    } else if ((endpoints.get(brokerId) ?? endpoint) !== endpoint) {
      const message = `Broker ${id} is also at ${endpoints.get(brokerId)}.`;
      rows.findings.malformed(line, message, "List the brokers of one cluster only.");
    } else if (rack === "null") {
      rows.unracked(`Broker ${id} (${endpoint})`, line, "Set broker.rack on it.");
    } else {
      endpoints.set(brokerId, endpoint);
      rows.host({
        name: parseSpelling(host).bare,
        location: rack.trim(),
        port: Number(port),
        brokerId,
        line,
        ...(fenced === "true" && { inService: false }),
      });
    }
  });
  if (endpoints.size + rows.findings.list.length === 0) {
    throw rows.findings.unreadable(undefined, `It lists no broker. ${again}`);
  }
};
