/** What each system calls things. */
export const WORDS = {
  hdfs: { block: "block", file: "file", host: "host", directory: "directory" },
  kafka: { block: "partition", file: "topic", host: "broker", directory: "topic" },
} as const;
