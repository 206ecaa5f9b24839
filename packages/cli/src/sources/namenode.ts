import type { HdfsState } from "@topo/connect";
import { timeoutOf } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";

export const nameNodeOption = {
  namenode: {
    value: "URL|NAME…",
    multiple: true,
    help: "Read a running HDFS: a NameNode's web address, or a name service of --conf",
  },
} as const;

export const nameNodeOptions = {
  namenode: { ...nameNodeOption.namenode, gathers: true },
  path: {
    value: "DIR…",
    multiple: true,
    gathers: true,
    help: "With --namenode, list only these (default /)",
  },
} as const;

type NameNodeValues = Values<typeof nameNodeOptions> & {
  readonly conf?: string;
  readonly timeout?: string;
  readonly tools?: boolean;
};

function noteRoutes(context: Context, { nameNodes }: HdfsState): void {
  for (const { name, route, detour } of nameNodes) {
    context.note(`Reading ${name} ${route === "web" ? "from its web port" : "through hdfs"}.`);
    if (detour) context.note(`Its web port is faster, and tells more. ${detour}`);
  }
}

/** Opens the cluster of `--namenode`, and reads its DataNodes. */
export async function openNameNode(context: Context, values: NameNodeValues) {
  const { namenode = [], path: paths, conf, tools } = values;
  const { openHdfs } = await import("@topo/connect");
  const { cwd, env } = context;
  const cluster = await openHdfs(namenode, {
    conf,
    paths,
    tools,
    timeout: timeoutOf(values),
    cwd,
    env,
  });
  const state = await cluster.read();
  noteRoutes(context, state);
  return { cluster, state };
}
