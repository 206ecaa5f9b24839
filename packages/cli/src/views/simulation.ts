import type { PolicyResult, Simulation } from "@topo/placement";
import { byteSize, counted, grouped, printable } from "topo-internal";
import type { Colors } from "../context";
import { columns } from "./columns";

const BAR_WIDTH = 24;

/** One chart: a bar for each policy. In every chart a shorter bar is better. */
interface Chart {
  readonly title: string;
  value(result: PolicyResult): number;
  format(value: number): string;
  note?(result: PolicyResult): string;
}

function percent(part: number): string {
  const value = 100 * part;
  return `${value > 0 && value < 0.1 ? value.toPrecision(2) : value.toFixed(2)}%`;
}

function bar(value: number, longest: number): string {
  const eighths = value > 0 ? Math.max(1, Math.round((8 * BAR_WIDTH * value) / longest)) : 0;
  return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉"[eighths & 7]!.trim();
}

function lossChart(level: string, loss: (result: PolicyResult) => PolicyResult["rackLoss"]): Chart {
  return {
    title: `Blocks lost with the worst ${level}`,
    value: (result) => loss(result).blocks,
    format: grouped,
    note: (result) => printable(loss(result).location ?? ""),
  };
}

function chartsOf({ failingHosts, hosts, policies }: Simulation): Chart[] {
  const dataCentres = policies[0]?.dataCentreLoss !== undefined;
  const traffic = (kind: "writes" | "reads", verb: string): (Chart | false)[] => [
    { title: `${verb} across racks`, value: (r) => r[kind].crossRackBytes, format: byteSize },
    dataCentres && {
      title: `${verb} across data centres`,
      value: (r) => r[kind].crossDataCentreBytes,
      format: byteSize,
    },
  ];
  const charts: (Chart | false)[] = [
    ...traffic("writes", "Written"),
    ...traffic("reads", "Read"),
    {
      title: "Fullest host, above its fair share",
      value: ({ balance }) => Math.max(0, balance.fullest - 1),
      format: percent,
    },
    {
      title: "Tasks that run away from their data",
      value: ({ locality }) => 1 - locality.optimal.node / locality.tasks,
      format: percent,
      note: ({ locality }) => `first come ${percent(1 - locality.firstCome.node / locality.tasks)}`,
    },
    lossChart("rack", (result) => result.rackLoss),
    dataCentres && lossChart("data centre", (result) => result.dataCentreLoss!),
    {
      title: `Chance of any loss when ${grouped(failingHosts)} of ${counted(hosts, "host")} fail together`,
      value: (result) => result.lossChance,
      format: percent,
      note: (result) => counted(result.replicaSets, "replica set"),
    },
  ];
  return charts.filter((chart) => chart !== false);
}

export function* simulationLines(simulation: Simulation, colors: Colors): Generator<string> {
  const { blocks, blockSize, replicas, hosts, racks, policies } = simulation;
  const workload = `${counted(blocks, "block")} of ${byteSize(blockSize)}, ${counted(replicas, "replica")} each`;
  yield `${workload}, on ${counted(hosts, "host")} in ${counted(racks, "rack")}. Shorter is better.`;
  const charts = chartsOf(simulation);
  const rows = charts.flatMap(({ value, format, note }) => {
    const longest = Math.max(...policies.map(value));
    return policies.map((result, index) => [
      `  ${result.policy}`,
      format(value(result)),
      (index === 0 ? colors.dim : colors.cyan)(bar(value(result), longest)),
      note?.(result) ?? "",
    ]);
  });
  const lines = columns(rows, { right: [1] });
  for (const { title } of charts)
    yield* ["", colors.bold(title), ...lines.splice(0, policies.length)];
}
