import { type Problem, problemsThatApply } from "../../../model/problem";
import type { ScanOptions } from "../../../scan/options";
import type { Scan } from "../../../scan/scan";
import { movedHosts, warningsOf } from "../../../scan/warnings";
import type { FsckSummary } from "../fsck/summary";

/** The audit's warnings, and reasons why the commands may not do what the plan shows. */
export function warningsFor(
  scan: Scan<FsckSummary>,
  options: ScanOptions,
  hasCommands: boolean,
): Problem[] {
  const isReracked = movedHosts(scan.cluster).length > 0;
  const { clusterIds } = scan.system.scope(scan.listings);
  const isRouted = scan.listings.every(({ nameService }) => nameService !== undefined);
  return [
    ...scan.gaps,
    ...scan.scopeWarnings,
    ...warningsOf(scan),
    ...problemsThatApply([
      [
        "deploy-first",
        hasCommands && (isReracked || (options.policy ?? options.spreadDepth) !== undefined),
        "HDFS acts on the NameNode's own racks and policy, which may differ from those given here. Deploy the new ones and restart the NameNode first.",
      ],
      [
        "several-name-services",
        hasCommands && clusterIds.length > 1 && !isRouted,
        "The listings come from several name services, but a command reaches only the one in fs.defaultFS. Run the commands for each.",
      ],
    ]),
  ];
}
