import { isTopoError } from "@topo/core";
import { splitPort } from "topo-internal";
import * as v from "valibot";
import type { Access } from "./name-node";
import { brief, jsonText, readBean, readSettings, readStatus, type Settings } from "./pages";
import type { Member, NameService } from "./services";

/** A DataNode, as one NameNode sees it. */
export interface DataNodeView {
  readonly address: string;
  readonly hostname: string;
  readonly isLive: boolean;
  /** In Hadoop's words, such as `Decommission In Progress`. */
  readonly adminState: string;
  /** In seconds. */
  readonly lastContact: number;
  readonly blocks?: number;
  readonly bytes?: number;
  /** While it leaves service: the blocks that hold it up, and those of them in open files. */
  readonly blocksLeft?: number;
  readonly inOpenFiles?: number;
}

export interface Answer {
  readonly error?: undefined;
  readonly rpc: string;
  /** `active`, `standby`, `observer` or `initializing`. */
  readonly state: string;
  readonly clusterId: string;
  readonly blockPoolId: string;
  readonly isInSafeMode: boolean;
  readonly dataNodes: readonly DataNodeView[];
  /** The configuration that it runs on. */
  readonly setting: Settings;
}

/** What one NameNode, active or not, says at one moment. `name` is its web address. */
export type NameNodeView = {
  readonly name: string;
  readonly service: string;
  readonly host: string;
} & (Answer | { readonly error: string });

const count = v.optional(v.number());
const nodes = <Entries extends v.ObjectEntries>(entries: Entries) =>
  jsonText(v.record(v.string(), v.object({ xferaddr: v.string(), ...entries })));
const KNOWN = nodes({
  lastContact: v.number(),
  adminState: v.optional(v.string()),
  // All that older releases tell of a dead one.
  decommissioned: v.optional(v.boolean()),
  numBlocks: count,
  blockPoolUsed: count,
});
const LEAVING = nodes({ underReplicatedBlocks: count, underReplicateInOpenFiles: count });
const INFO = v.object({
  ClusterId: v.string(),
  BlockPoolId: v.string(),
  Safemode: v.string(),
  LiveNodes: KNOWN,
  DeadNodes: KNOWN,
  DecomNodes: LEAVING,
  EnteringMaintenanceNodes: v.optional(LEAVING, "{}"),
});

function dataNodesIn(info: v.InferOutput<typeof INFO>): DataNodeView[] {
  const leaving = { ...info.DecomNodes, ...info.EnteringMaintenanceNodes };
  return [info.LiveNodes, info.DeadNodes].flatMap((list) =>
    Object.entries(list).map(([name, node]) => ({
      address: node.xferaddr,
      hostname: splitPort(name).host,
      isLive: list === info.LiveNodes,
      adminState: node.adminState ?? (node.decommissioned ? "Decommissioned" : "In Service"),
      lastContact: node.lastContact,
      blocks: node.numBlocks,
      bytes: node.blockPoolUsed,
      blocksLeft: leaving[name]?.underReplicatedBlocks,
      inOpenFiles: leaving[name]?.underReplicateInOpenFiles,
    })),
  );
}

/** Gives a function that asks every NameNode anew. It reads the configuration of each only once. */
export function nameNodeViewer(access: Access) {
  const settings = new Map<string, Settings>();
  async function viewOf({ origin, rpc }: Member, service: string): Promise<NameNodeView> {
    const identity = { name: origin, service, host: splitPort(rpc ?? new URL(origin).host).host };
    try {
      const { State, HostAndPort } = await readStatus(origin, brief(access));
      const info = await readBean(origin, "NameNodeInfo", INFO, access);
      const setting = settings.get(origin) ?? (await readSettings(origin, access));
      settings.set(origin, setting);
      return {
        ...identity,
        rpc: HostAndPort,
        state: State,
        clusterId: info.ClusterId,
        blockPoolId: info.BlockPoolId,
        isInSafeMode: info.Safemode !== "",
        dataNodes: dataNodesIn(info),
        setting,
      };
    } catch (error) {
      if (!isTopoError(error)) throw error;
      return { ...identity, error: error.message };
    }
  }
  return async (services: readonly NameService[]): Promise<NameNodeView[]> => {
    const views = await Promise.all(
      services.flatMap(({ name, members }) => members.map((member) => viewOf(member, name))),
    );
    const hidden = services.flatMap(({ name, members, unread }) => {
      const cause = unread ?? (members[0] ? undefined : "Its configuration gives no address.");
      const error = `Not every NameNode of ${name} is known. ${cause}`;
      return cause ? { name: `the NameNodes of ${name}`, service: name, host: "", error } : [];
    });
    // One NameNode may be known by two web addresses.
    const keyOf = (view: NameNodeView) => (view.error === undefined ? view.rpc : view.name);
    const isFirst = (view: NameNodeView) =>
      views.find((one) => keyOf(one) === keyOf(view)) === view;
    return [...views.filter(isFirst), ...hidden];
  };
}
