export interface Example {
  readonly title: string;
  readonly text: () => string;
  readonly nodeGroups?: boolean;
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

function table(comment: string, locations: string[], perLocation: number, prefix = "dn"): string {
  const hosts = locations.flatMap((location) => range(perLocation).map(() => location));
  const width = prefix.length + String(hosts.length).length;
  const rows = hosts.map((location, index) => {
    const n = index + 1;
    const address = `10.${n >> 16}.${(n >> 8) & 255}.${n & 255}`;
    return `${address.padEnd(13)} ${`${prefix}${n}`.padEnd(width)}  ${location}\n`;
  });
  return `# ${comment}\n${rows.join("")}`;
}

const below = (parents: string[], name: string, count: number) =>
  parents.flatMap((parent) => range(count).map((n) => `${parent}/${name}${n}`));

const large = (sites: number, racks: number) => () =>
  table("address, name, location", below(below([""], "dc", sites), "rack", racks), 40);

const BROKEN = `# Five mistakes that real tables have. Fix the errors and the picture follows.
10.0.0.1    dn1  /east/rack1
10.0.0.2    dn2  /rack1
10.0.0.3    dn3  /east/rack2
10.0.0.4    dn4  /east/Rack2
10.0.0.3    dn3  /west/rack1
10.0.0.5    dn5  /west/rack1
10.0.0.300  /west/rack1
10.0.0.7
`;

export const EXAMPLES: readonly Example[] = [
  {
    title: "Two data centres",
    text: () =>
      table(
        "address, name, location. Edit a row, or paste your own table.",
        below(["/east", "/west"], "rack", 3),
        6,
      ),
  },
  {
    title: "Node groups",
    nodeGroups: true,
    text: () =>
      table(
        "Virtual machines: the last level is the physical server that they share.",
        below(below(["/east"], "rack", 3), "server", 2),
        3,
        "vm",
      ),
  },
  { title: "A broken table", text: () => BROKEN },
  { title: "10,000 hosts", text: large(2, 125) },
  { title: "100,000 hosts", text: large(4, 625) },
];
