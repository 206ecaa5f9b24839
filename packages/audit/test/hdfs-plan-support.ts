import { planChange } from "../src/index";
import { fsckText } from "./support";

export const MiB = 2 ** 20;
export const name = (host) => `192.0.2.${host}:9866`;
/** Host 23 is the third of /r2. */
export const path = (host) => `/r${Math.floor(host / 10)}/${name(host)}`;

export const file = (name, count, hosts, more) => ({
  path: name,
  replication: hosts.length,
  blocks: Array(count).fill({ bytes: 100 * MiB, replicas: hosts.map(path) }),
  ...more,
});
export const coded = (name, hosts) => ({
  path: name,
  coding: [6, 3],
  blocks: [{ bytes: 6 * MiB, replicas: hosts.map((host, part) => ({ host: path(host), part })) }],
});

/** A report that agrees with the files. `capacities` are in blocks of 100 MiB. */
export function reportOf(files, capacities, changes = {}) {
  const replicas = files.flatMap(({ blocks, coding }) =>
    blocks.flatMap(({ replicas, bytes }) =>
      replicas.map((replica) => ({
        at: replica.host ?? replica,
        bytes: bytes / (coding?.[0] ?? 1),
      })),
    ),
  );
  return Object.entries(capacities).map(([host, blocks]) => {
    const used = replicas.reduce((sum, { at, bytes }) => sum + (at === path(host) ? bytes : 0), 0);
    const capacity = blocks * 100 * MiB;
    const location = `/r${Math.floor(host / 10)}`;
    const space = { capacity, used, remaining: capacity - used };
    return { address: name(host), location, state: "live", ...space, ...changes[host] };
  });
}

export const roomy = (...hosts) => Object.fromEntries(hosts.map((host) => [host, 1000]));
export const planOn = (text, options) => planChange(() => [{ chunks: text }], options);
export const plan = (files, capacities, options, changes) =>
  planOn(fsckText(files), {
    status: capacities && reportOf(files, capacities, changes),
    ...options,
  });
export const codesOf = (notices) => notices.map(({ code }) => code);
