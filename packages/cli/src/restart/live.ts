import type { RestartOptions } from "@topo/audit";
import { usageError } from "../arguments";
import type { Values } from "../command";
import type { Context } from "../context";
import { connectOptionsOf } from "../sources/kafka";
import type { listingOptions } from "../sources/listing";
import type { openNameNode } from "../sources/namenode";
import type { execOptions } from "./exec";

/** The cluster for `--exec`, to be closed after use, and a plan's options with its quorums added. */
export async function liveRestart(
  context: Context,
  values: Values<typeof listingOptions & typeof execOptions>,
  hdfs: Awaited<ReturnType<typeof openNameNode>> | undefined,
  batching: RestartOptions,
) {
  const connect = await import("@topo/connect");
  const machines = !values["each-server"];
  if (hdfs) return { cluster: connect.restartableHdfs(hdfs.cluster, machines), options: batching };
  // The route has been named already.
  const kafka = await connect.controlKafka({
    ...connectOptionsOf(context, values),
    onRoute: undefined,
  });
  try {
    const cluster = connect.restartableKafka(kafka, { machines, prefix: values.prefix });
    const pulse = await cluster.pulse();
    if (!pulse.quorums && !batching.quorums?.length) {
      const message =
        "This route cannot tell which brokers are controllers. Name them with --quorum.";
      if (values.exec !== undefined) throw usageError(message);
      context.warn(message);
    }
    return { cluster, options: connect.withQuorums(batching, pulse), close: () => kafka.close() };
  } catch (error) {
    await kafka.close();
    throw error;
  }
}
