export const number = (value: number): string =>
  value.toLocaleString("en-US", { maximumFractionDigits: 2 });

/** `plural(2, "rack")` is "2 racks". */
export const plural = (count: number, noun: string): string =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string =>
  share > 0 && share < 0.001
    ? "<0.1%"
    : share.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 1 });

export function size(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const step = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${number(bytes / 1024 ** step)} ${units[step]}`;
}
