import { readFileSync } from "node:fs";

const folder = "../../../packages/audit/test/fixtures/hadoop2/degraded";

/** A file recorded on a real HDFS whose racks were set up after its data was written. */
export const recording = (name: string) =>
  readFileSync(new URL(`${folder}/${name}`, import.meta.url), "utf8");
