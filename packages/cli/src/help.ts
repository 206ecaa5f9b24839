import type { Command } from "./command";
import { commands } from "./registry";
import { columns } from "./views/columns";

const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

export function generalHelp(): string[] {
  return [
    "topo: Hadoop's network topology and rack awareness",
    "",
    "Usage: topo COMMAND [options]",
    "",
    "Commands:",
    ...indent(columns([...commands].map(([name, { summary }]) => [name, summary]))),
    "",
    "Examples:",
    "  topo print --table topology.data",
    "  topo check --table topology.data --hosts workers",
    "  topo distance /d1/r1/h1 /d1/r2/h4",
    "",
    "topo COMMAND --help shows a command's options, and topo --version the version.",
    "Exit status: 0 done, 1 a fault was found, 2 the command could not do its job.",
  ];
}

export function commandHelp(name: string, command: Command): string[] {
  const options = Object.entries(command.options).map(([flag, { value, help }]) => [
    value ? `--${flag} ${value}` : `--${flag}`,
    help,
  ]);
  return [
    `Usage: topo ${name} [options] ${command.usage}`.trimEnd(),
    "",
    command.description,
    "",
    "Options:",
    ...indent(columns([...options, ["-h, --help", "Show this help"]])),
    "",
    "Examples:",
    ...indent(command.examples),
  ];
}
