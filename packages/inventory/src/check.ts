import { checkHosts, checkListed } from "./checks/hosts";
import { checkRacks } from "./checks/racks";
import { checkTableMapping } from "./checks/table-mapping";
import { Findings, inLineOrder } from "./findings";
import type { ListedHost } from "./readers/workers";
import type { Finding, Inventory } from "./types";

export interface CheckOptions {
  /** Hosts that must have a location, such as those of a workers file. */
  readonly hosts?: readonly (string | ListedHost)[];
}

/** All that is wrong with an inventory, in line order: what reading found, and more. */
export function checkInventory(inventory: Inventory, { hosts = [] }: CheckOptions = {}): Finding[] {
  const findings = new Findings(inventory.file);
  checkRacks(inventory, findings);
  checkHosts(inventory, findings);
  checkTableMapping(inventory, findings);
  return [
    ...inLineOrder([...inventory.findings, ...findings.list]),
    ...checkListed(inventory, hosts),
  ];
}
