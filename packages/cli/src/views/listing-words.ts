const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/** `900 B`, `1.5 GiB`. */
export function byteSize(bytes: number): string {
  const step = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** step).toFixed(step === 0 ? 0 : 1)} ${UNITS[step]}`;
}

/** What each system calls things. */
export const WORDS = {
  hdfs: { block: "block", file: "file", host: "host", directory: "directory" },
  kafka: { block: "partition", file: "topic", host: "broker", directory: "topic" },
} as const;
