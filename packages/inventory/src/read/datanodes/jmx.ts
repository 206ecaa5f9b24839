import { TopoError } from "@topo/core";
import { isObject, type JsonObject } from "../json-document";
import { type DataNodeEntry, isAddressWithPort, leavingBy, stateOf } from "./status";

function damaged(cause: string, file: string | undefined): TopoError {
  const next = "Give the NameNode's page /jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo";
  return new TopoError("damaged-report", `${cause} ${next}`, { file });
}

function parseObject(text: unknown, what: string, file: string | undefined): JsonObject {
  try {
    const value: unknown = JSON.parse(text as string);
    if (isObject(value)) return value;
  } catch {
    // The parser's own message quotes the input, and says no more than the one below.
  }
  throw damaged(`${what} is not a whole JSON object.`, file);
}

function statusOf(key: string, node: unknown, isDead: boolean, file?: string): DataNodeEntry {
  const { xferaddr, location, adminState, lastContact, capacity, used, remaining, upgradeDomain } =
    Object(node);
  const { numBlocks, version } = Object(node);
  const silentSeconds = Number(lastContact);
  const state = stateOf(String(adminState ?? "In Service"), { isDead, silentSeconds });
  if (!isAddressWithPort(xferaddr) || !state)
    throw damaged(`The entry of ${key} is garbled.`, file);
  const amount = (count: unknown) => (typeof count === "number" && count >= 0 ? count : undefined);
  return {
    address: xferaddr,
    hostname: key.replace(/:\d+$/, ""),
    location: typeof location === "string" && location[0] === "/" ? location : undefined,
    state,
    // Hadoop 2 gives a dead host this flag and no administrative state.
    ...leavingBy(Object(node).decommissioned ? "Decommissioned" : String(adminState)),
    capacity: amount(capacity),
    used: amount(used),
    remaining: amount(remaining),
    blocks: amount(numBlocks),
    version: typeof version === "string" ? version : undefined,
    upgradeDomain: typeof upgradeDomain === "string" ? upgradeDomain : undefined,
    line: 0,
  };
}

/** Reads the NameNodeInfo bean, whose lists of hosts are JSON inside a JSON string. */
export function readJmx(text: string, file?: string): DataNodeEntry[] {
  const page = parseObject(text, "This", file);
  const beans: unknown[] = Array.isArray(page.beans) ? page.beans : [page];
  const bean = beans.filter(isObject).find(({ LiveNodes }) => typeof LiveNodes === "string");
  if (!bean) throw damaged("No bean here has LiveNodes.", file);
  return ["LiveNodes", "DeadNodes"].flatMap((list) =>
    Object.entries(parseObject(bean[list], list, file)).map(([key, node]) =>
      statusOf(key, node, list === "DeadNodes", file),
    ),
  );
}
