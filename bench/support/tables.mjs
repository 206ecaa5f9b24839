// Host lists of the shapes that teams keep, for the table and scale suites.

export const ipv4 = (host) => `10.${host >> 16}.${(host >> 8) & 255}.${host & 255}`;
export const ipv6 = (host) =>
  `2001:db8::${((host >> 16) + 1).toString(16)}:${(host & 0xffff).toString(16)}`;
export const nameOf = (host) => `dn${host}.hadoop.example`;
export const siteOf = (host) => `dc${Math.floor(host / 2000)}`;
export const rackOf = (host) => `rack${Math.floor(host / 40)}`;
export const locationOf = (host) => `/${siteOf(host)}/${rackOf(host)}`;

/** A line for each of `size` hosts, in no order, as a table that grew over years has them. */
export function linesOf(size, line) {
  return Array.from({ length: size }, (_, row) => `${line((row * 7919) % size)}\n`).join("");
}

/** The same hosts, each with a name and an address, in each format. */
export const FORMATS = {
  table: (size) => linesOf(size, (host) => `${ipv4(host)} ${nameOf(host)} ${locationOf(host)}`),
  CSV: (size) =>
    `host,ip,site,rack,status\n${linesOf(size, (host) => [nameOf(host), ipv4(host), siteOf(host), rackOf(host), "Active"])}`,
  JSON: (size) => {
    const item = (host) => ({
      name: nameOf(host),
      location: locationOf(host),
      addresses: [ipv4(host)],
    });
    return `[\n${linesOf(size, (host) => `${JSON.stringify(item(host))},`).slice(0, -2)}]`;
  },
  Ambari: (size) =>
    `[network_topology]\n${linesOf(size, (host) => `${nameOf(host)}=${locationOf(host)}\n${ipv4(host)}=${locationOf(host)}`)}`,
  Cloudera: (size) => {
    const node = (key, host) => `  <node name="${key}" rack="${locationOf(host)}"/>`;
    return `<topology>\n${linesOf(size, (host) => `${node(nameOf(host), host)}\n${node(ipv4(host), host)}`)}</topology>`;
  },
};
