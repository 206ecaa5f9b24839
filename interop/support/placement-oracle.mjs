// Puts questions to Hadoop's own placement classes, many to one run of Java.
import { fileURLToPath } from "node:url";
import { compileJava, runJava } from "./java.mjs";

const sources = ["PlacementCluster", "PlacementOracle"].map((name) =>
  fileURLToPath(new URL(`../java/${name}.java`, import.meta.url)),
);

function setUp({ hadoopPolicy, hosts }) {
  return [
    ["policy", hadoopPolicy],
    ...hosts.map((host) => [
      "host",
      host.name,
      host.location,
      host.upgradeDomain,
      host.storageTypes ?? "DISK",
    ]),
    ...hosts.filter((host) => host.inService === false).map((host) => ["retire", host.name]),
  ];
}

/** Each case is `{ hadoopPolicy, hosts, questions }`; the result has a list of answers for each. */
function ask(cases, toCommand, toAnswer) {
  const commands = cases.flatMap((entry) => [...setUp(entry), ...entry.questions.map(toCommand)]);
  const input = commands.map((fields) => `${fields.join("\t")}\n`).join("");
  const lines = runJava(compileJava("hadoop", sources), "PlacementOracle", [], { input }).split(
    "\n",
  );
  return cases.map(({ questions }) => lines.splice(0, questions.length).map(toAnswer));
}

/** Questions are topo's placement requests; answers are `{ hosts, storageTypes }`. */
export function hadoopChooses(cases) {
  return ask(
    cases,
    ({ replicas, writer, existing, exclude, storagePolicy = "HOT" }) => [
      "choose",
      replicas,
      writer,
      existing,
      exclude,
      storagePolicy,
    ],
    (line) => {
      const targets = line === "" ? [] : line.split(",").map((target) => target.split(":"));
      return {
        hosts: targets.map(([name]) => name),
        storageTypes: targets.map(([, type]) => type),
      };
    },
  );
}

/** Questions are `{ replicas, replication }`; answers are `{ satisfied, additionalReplicas }`. */
export function hadoopVerifies(cases) {
  return ask(
    cases,
    ({ replicas, replication }) => ["verify", replication, replicas],
    (line) => ({
      satisfied: line.startsWith("true"),
      additionalReplicas: Number(line.split(" ")[1]),
    }),
  );
}
