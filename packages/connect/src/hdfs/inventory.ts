import { TopoError } from "@topo/core";
import { createInventory, type Inventory, type ReadOptions, readInventory } from "@topo/inventory";
import type { HdfsState } from "./cluster";

/** The DataNodes, on the racks that the NameNodes have for them. It refuses half a cluster. */
export async function dataNodeInventory(
  { nameNodes, status, doubts }: HdfsState,
  options: Pick<ReadOptions, "default" | "nodeGroups"> = {},
): Promise<Inventory> {
  // A NameNode that has just restarted is in safe mode, and knows only some of its DataNodes.
  const doubt = doubts.find(({ code }) => code !== "unread-configuration");
  if (doubt) throw new TopoError("cannot-read", doubt.message);
  const file = nameNodes.map(({ name }) => name).join(", ");
  if (nameNodes[0]!.route === "web" && status[0] && status.every(({ location }) => !location)) {
    const message = "This release does not give racks on its web port. Add `tools`.";
    throw new TopoError("no-racks", message, { file });
  }
  const [first, ...others] = await Promise.all(
    nameNodes.map(({ report, name }) => readInventory(report, { ...options, file: name })),
  );
  if (others.length === 0) return first!;
  const hosts = [first!, ...others].flatMap((inventory) => inventory.hosts);
  // A DataNode that two name services put on different racks stays twice, and is a conflict.
  const distinct = new Map(
    hosts.map((host) => [`${host.addresses} ${host.port} ${host.location}`, host]),
  );
  return createInventory(distinct.values(), { ...options, file, from: first!.format });
}
