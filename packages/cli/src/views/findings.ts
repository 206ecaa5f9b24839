import { atPlace } from "@topo/core";
import type { Finding } from "@topo/inventory";
import { counted, printable } from "topo-internal";
import type { Colors } from "../context";
import { withFlags } from "../flags";

interface Report {
  readonly errors: number;
  readonly warnings: number;
  readonly findings: readonly Finding[];
}

/** Each finding as compilers print theirs, so that an editor can jump to it; then the counts. */
export function* findingLines(
  { errors, warnings, findings }: Report,
  colors: Colors,
): Generator<string> {
  for (const finding of findings) {
    const { severity, code, message, fix } = finding;
    const label = severity === "error" ? colors.red("error:") : colors.yellow("warning:");
    yield `${printable(atPlace("", finding))}${label} ${printable(withFlags(message))} ${colors.dim(`[${code}]`)}`;
    yield `  ${printable(withFlags(fix))}`;
  }
  if (findings.length === 0) yield colors.green("No faults found.");
  else yield `\n${counted(errors, "error")}, ${counted(warnings, "warning")}`;
}
