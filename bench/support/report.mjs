const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");

export const count = (value) => value.toLocaleString("en-US");

export const ratio = (value) => `${figure(value)}×`;

export function duration(nanoseconds) {
  const units = ["ns", "µs", "ms", "s"];
  const step = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(nanoseconds) / 3)));
  return `${figure(nanoseconds / 1000 ** step)} ${units[step]}`;
}

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const lines = [header, header.map(() => "---"), ...rows].map(line);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
