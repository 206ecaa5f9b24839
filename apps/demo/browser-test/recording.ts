import { readFileSync } from "node:fs";

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url));

/** What a real NameNode or Kafka cluster printed. */
export const fixtureBytes = (path: string) => read(`packages/audit/test/fixtures/${path}`);
export const fixture = (path: string) => String(fixtureBytes(path));

/** A file recorded on a real HDFS whose racks were set up after its data was written. */
export const recording = (name: string) => fixture(`hadoop2/degraded/${name}`);

export const example = (name: string) => String(read(`examples/${name}`));

/** The hosts of the example listing, with dn2 out of service. */
export const EXAMPLE_RACKS_WITH_A_FAILED_HOST = [
  "address,name,location,status",
  ...Array.from(example("topology.data").matchAll(/^(\d\S+) +(\S+) +(\S+)/gm), ([, ...cells]) =>
    [...cells, cells[1] === "dn2" ? "failed" : "active"].join(),
  ),
].join("\n");
