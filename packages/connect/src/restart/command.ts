import { splitPort } from "topo-internal";
import { type CommandOptions, hostCommand } from "../loop/index";
import type { RollingOptions } from "./rolling";

/** Runs a shell command for each host of a batch. It runs to its end whatever becomes of this process. */
export function shellCommand(command: string, options: CommandOptions): RollingOptions["exec"] {
  const run = hostCommand(command, options);
  return ({ name, hostname = splitPort(name).host, servers, rack = "" }, signal) =>
    run(hostname, { TOPO_SERVERS: servers.join(" "), TOPO_RACK: rack }, signal);
}
