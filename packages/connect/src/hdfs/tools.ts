import { TopoError } from "@topo/core";
import { runTool, streamTool, type ToolOptions } from "../tool";
import type { NameNode, Span } from "./name-node";

const FSCK_FLAGS = ["-files", "-blocks", "-racks", "-openforwrite", "-includeSnapshots"];
/** Older clients refuse these. */
const NEWER_FLAGS = ["-replicaDetails", "-maintenance"];

function failed(command: string, stderr: string): TopoError {
  const lines = stderr
    .split("\n")
    .filter((line) => /^\S/.test(line) && !/^DFSck exiting/.test(line));
  const message = `hdfs ${command} failed: ${lines.at(-1)?.slice(0, 300) ?? "it gave no reason"}. Run it by hand; with Kerberos, run kinit first.`;
  return new TopoError("failed-listing", message);
}

async function* fsckByTool(
  fileSystem: string,
  path: string,
  options: ToolOptions,
  newer = NEWER_FLAGS,
): AsyncGenerator<Uint8Array> {
  const args = ["fsck", "-fs", fileSystem, path, ...FSCK_FLAGS, ...newer];
  const output = streamTool("hdfs", args, options);
  const first = await output.next();
  if (!first.done) {
    try {
      yield first.value;
      // The status is 1 for a damaged file system too, so the listing's last line tells if it is whole.
      return void (yield* output);
    } finally {
      await output.return({ status: 1, stderr: "" });
    }
  }
  const { stderr } = first.value;
  if (newer.length === 0 || !stderr.includes("Illegal option"))
    throw failed(args.join(" "), stderr);
  yield* fsckByTool(fileSystem, path, options, newer.slice(0, -1));
}

/** Only differences matter, so the time zone's name, which `Date` may not know, is left out. */
function timeIn(entry: string, field: string): Span | undefined {
  const [, day, time, year] =
    new RegExp(`^${field}: \\w+ (\\w+ \\d+) (\\S+) \\S+ (\\d+)`, "m").exec(entry) ?? [];
  const start = Date.parse(`${day} ${year} ${time} GMT`);
  return start ? [start, start + 999] : undefined;
}

export async function dfsadmin(fileSystem: string, flags: readonly string[], options: ToolOptions) {
  const args = ["dfsadmin", "-fs", fileSystem, ...flags];
  const { status, stdout, stderr } = await runTool("hdfs", args, options);
  if (status !== 0) throw failed(args.join(" "), stderr);
  return stdout;
}

/** Hadoop's client finds the active NameNode by itself. */
export async function nameNodeByTools(
  fileSystem: string,
  options: ToolOptions,
  journalNodes: readonly string[] = [],
): Promise<NameNode> {
  const report = await dfsadmin(fileSystem, ["-report"], options);
  const contactIn = (entry: string) => ({
    heard: timeIn(entry, "Last contact"),
    reported: timeIn(entry, "Last Block Report"),
  });
  return {
    name: fileSystem,
    route: "tools",
    namespace: fileSystem,
    report,
    isInSafeMode: /^Safe mode is ON/m.test(report),
    journalNodes: journalNodes.map((name) => ({ name })),
    contacts: () =>
      new Map(
        report.split(/^Name: /m).map((entry) => [entry.split(/\s/, 1)[0]!, contactIn(entry)]),
      ),
    fsck: (path) => fsckByTool(fileSystem, path, options),
  };
}
