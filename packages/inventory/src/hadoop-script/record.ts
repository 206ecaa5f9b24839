// A script ends with the table that it was made from, as comments that the shell never reaches.
// The next run reads them to tell which hosts moved, and what a host was called before its row went.
import { cidrOf } from "../hosts/networks";
import type { Inventory } from "../hosts/types";
import { parseInventory } from "../read/read";
import { eachLine, joinLines } from "../syntax/text";
import { addressesOf, type FoundAddresses } from "./spellings";

const TITLE = "\n# The table that this script was made from:\n";
const HOST_NAME = /^[a-z_][\w.-]*$/i;

function* rowsOf({ hosts, networks }: Inventory, found: FoundAddresses) {
  for (const host of hosts) {
    const name = HOST_NAME.test(host.name) ? ` ${host.name}` : "";
    for (const address of addressesOf(host, found)) yield `# ${address}${name} ${host.location}`;
  }
  for (const row of networks) yield `# ${cidrOf(row)} ${row.location}`;
}

export function recordText(inventory: Inventory, found: FoundAddresses): string {
  return TITLE + joinLines(rowsOf(inventory, found));
}

/**
 * Undefined for a script that holds no such table. A second inventory would double the memory, so
 * it has only the rows that matter; but all of them where a CIDR row would answer for the others.
 */
export async function readRecord(
  script: string,
  matters: (address: string, location: string) => boolean,
): Promise<Inventory | undefined> {
  const start = script.lastIndexOf(TITLE);
  if (start < 0) return undefined;
  const text = script.slice(start + TITLE.length);
  const hasNetworks = /^# \S+\//m.test(text);
  const rows: string[] = [];
  eachLine(text, (content) => {
    const words = content.split(" ").slice(1);
    if (hasNetworks || matters(words[0] ?? "", words.at(-1) ?? "")) rows.push(words.join(" "));
  });
  return parseInventory(joinLines(rows), { from: "table", eager: true });
}
