import { groupBy } from "topo-internal";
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
    "  topo audit fsck.txt --fail /dc1/rack1",
    "  topo plan topics.txt --brokers brokers.txt --drain 3",
    "",
    "topo COMMAND --help shows a command's options, and topo --version the version.",
    "Exit status: 0 done, 1 a fault was found, 2 the command could not do its job.",
  ];
}

export function commandHelp(name: string, command: Command): string[] {
  const options = Object.entries(command.options).map(
    ([flag, { value, help, section = "Options" }]) => ({
      section,
      row: [value ? `--${flag} ${value}` : `--${flag}`, help],
    }),
  );
  options.push({ section: "Options", row: ["-h, --help", "Show this help"] });
  const sections = new Map([["Options", []], ...groupBy(options, ({ section }) => section)]);
  return [
    `Usage: topo ${name} [options] ${command.usage}`.trimEnd(),
    "",
    command.description,
    "",
    ...[...sections].flatMap(([title, members]) => [
      `${title}:`,
      ...indent(columns(members.map(({ row }) => row))),
      "",
    ]),
    "Examples:",
    ...indent(command.examples),
  ];
}
