import brokers from "../../../examples/kafka-grown/brokers.txt?raw";
import logDirs from "../../../examples/kafka-grown/log-dirs.txt?raw";
import topics from "../../../examples/kafka-grown/topics.txt?raw";

export interface Example {
  readonly title: string;
  readonly text: () => string;
  readonly nodeGroups?: boolean;
  /** What Kafka's tools print of the cluster whose broker list is the table. */
  readonly kafka?: { readonly topics: string; readonly logDirs: string };
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

function table(locations: string[], perLocation: number, prefix = "dn"): string {
  const hosts = locations.flatMap((location) => range(perLocation).map(() => location));
  const rows = hosts.map((location, index) => {
    const n = index + 1;
    return `${prefix}${n}, 10.${n >> 16}.${(n >> 8) & 255}.${n & 255}, ${location}\n`;
  });
  return `host, address, location\n${rows.join("")}`;
}

const below = (parents: string[], name: string, count: number) =>
  parents.flatMap((parent) => range(count).map((n) => `${parent}/${name}${n}`));

const large = (sites: number, racks: number) => () =>
  table(below(below([""], "dc", sites), "rack", racks), 40);

const BROKEN = `# Mistakes that real tables have. Fix the errors and the picture follows.
10.0.0.1    /east/rack1
10.0.0.2    /rack1
10.0.0.3    /east/rack2
10.0.0.4    /east/Rack2
10.0.0.3    /west/rack1
10.0.0.5    /west/rack1
10.0.0.300  /west/rack1
10.0.0.7
`;

export const UNEVEN_KAFKA: Example = {
  title: "Kafka with uneven brokers",
  text: () => brokers,
  kafka: { topics, logDirs },
};

export const EXAMPLES: readonly Example[] = [
  { title: "Two data centres", text: () => table(below(["/east", "/west"], "rack", 3), 6) },
  {
    title: "Node groups",
    nodeGroups: true,
    text: () => table(below(below(["/east"], "rack", 3), "server", 2), 3, "vm"),
  },
  { title: "A broken table", text: () => BROKEN },
  UNEVEN_KAFKA,
  { title: "10,000 hosts", text: large(2, 125) },
  { title: "100,000 hosts", text: large(4, 625) },
];
