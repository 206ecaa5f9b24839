import { TopoError } from "@topo/core";
import { readColumns } from "@topo/inventory";
import { partitionName, printable, remembered } from "topo-internal";
import type { WriteRates } from "./rates";

const RATE = "bytes_per_second";
const TOPIC = /^[\w.-]{1,249}$/;
const DECIMAL = /^(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i;
const MAY_BE_THOUSANDS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads a CSV with the columns `topic`, `partition` and `bytes_per_second`. An empty rate is unknown. */
export async function readRates(
  input: string | Uint8Array,
  { file }: { file?: string } = {},
): Promise<WriteRates> {
  const columns = { required: ["topic", RATE], optional: ["partition"], file } as const;
  const { delimiter, lines, written, value } = await readColumns(input, columns);
  const firstLines = new Map<string, Map<number | undefined, number>>();
  const rates: WriteRates["rates"][number][] = [];
  lines.forEach((line, row) => {
    const refuse = (cell: string, rest: string) =>
      new TopoError("malformed-line", `"${printable(cell.slice(0, 60))}" ${rest}`, { file, line });
    const topic = written("topic", row);
    const [number, rate] = [value("partition", row), value(RATE, row)];
    if (!TOPIC.test(topic)) throw refuse(topic, "is not the name of a topic.");
    if (!/^(?:\d{1,9}(?:[.,]0{1,2})?)?$/.test(number)) {
      throw refuse(number, "is not a partition's number. Leave it empty for the whole topic.");
    }
    const partition = number === "" ? undefined : Number.parseInt(number, 10);
    const seen = remembered(firstLines, topic, () => new Map());
    if (seen.has(partition)) {
      const name = partition === undefined ? topic : partitionName(topic, partition);
      throw refuse(name, `has a rate on line ${seen.get(partition)} too. Give one row for each.`);
    }
    seen.set(partition, line);
    // Prometheus's word for a rate that it does not know.
    if (rate === "" || rate === "NaN") return;
    // Where semicolons part the cells, a point may part the thousands.
    const isUnsure = MAY_BE_THOUSANDS.test(rate) && (rate.includes(",") || delimiter === ";");
    const bytesPerSecond = Number(rate.replace(",", "."));
    if (!DECIMAL.test(rate) || isUnsure || bytesPerSecond === Infinity) {
      throw refuse(
        rate,
        "is no plain number of bytes. Write it as 1500000, with no unit or groups.",
      );
    }
    rates.push(
      partition === undefined ? { topic, bytesPerSecond } : { topic, partition, bytesPerSecond },
    );
  });
  if (rates.length === 0) throw new TopoError("empty-table", "It gives no rate.", { file });
  return { rates };
}
