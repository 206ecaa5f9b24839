// What else a true cluster runs and keeps, and how a live source would state it.
import { hostsNamed, isOn, withInputs } from "./truth";

/** Each member is on a host's machine, or on one of its own. No machine has two. */
function trueQuorum({ roll, hosts, blocks }, clean, { name, size, needs }) {
  const { below, one, some } = roll;
  const free = some(hosts, size);
  // A broker that is down and holds nothing shows only in the quorum's own account.
  const isTraceless = (host) =>
    host?.condition === "just-down" && !blocks.some((block) => isOn(block, host));
  const members = Array.from({ length: size }, (_, at) => {
    const host = below(4) > 0 ? free[at] : undefined;
    const lags = !clean && below(8) === 0;
    return {
      host,
      location: (host ?? one(hosts)).location,
      isUp: (host?.isUp ?? true) && !lags,
      // A source learns of a death no sooner than the cluster does.
      seemsDown: lags || ["dead", "dying", "down"].includes(host?.condition) || isTraceless(host),
      name: `${name}-${at}`,
      isUntold: !clean && below(5) === 0 && (host?.isUp ?? true),
    };
  });
  return { name, needs, members, isUnread: !clean && below(12) === 0 };
}

function stated({ name, needs, members, isUnread }) {
  if (isUnread) return { name, hosts: [], unread: "It did not answer." };
  const namesOf = (test) => members.filter(test).map((member) => member.name);
  const told = members.filter(({ host, isUntold }) => host && !isUntold);
  return {
    name,
    needs,
    hosts: namesOf(() => true),
    down: namesOf(({ seemsDown }) => seemsDown),
    unplaced: namesOf(({ isUntold }) => isUntold),
    aliases: Object.fromEntries(told.map(({ name, host }) => [name, [host.name]])),
  };
}

/** Adds quorums, and for HDFS files that only snapshots hold. `input` is what a source gives. */
export async function withServices(cluster, clean) {
  const { roll, view, files } = cluster;
  const kinds = files
    ? [
        { name: "journal", size: 3 },
        { name: "namenode", size: 2, needs: 1 },
      ]
    : [{ name: "controller", size: roll.one([3, 3, 5]) }];
  const quorums = kinds.map((kind) => trueQuorum(cluster, clean, kind));
  if (files) {
    for (const file of files.slice(1)) file.isDeleted = !file.isOpen && roll.below(3) === 0;
    // Whoever can read the quorums has a report too, whose counts are the trace of the snapshots.
    Object.assign(view, { report: true, countsBlocks: true });
    view.snapshots = clean || roll.below(2) === 0;
  }
  await withInputs(cluster);
  const input = () => [{ chunks: cluster.text, quorums: quorums.map(stated) }];
  return Object.assign(cluster, { quorums, input });
}

/** The quorums that work now, and would not without what these names stand for. */
export function quorumsLostWithout(cluster, names) {
  const stopped = hostsNamed(cluster, names);
  const stays = ({ host, location }) =>
    host ? !stopped.includes(host) : hostsNamed({ hosts: [{ location }] }, names).length === 0;
  return cluster.quorums.filter(({ members, needs = Math.floor(members.length / 2) + 1 }) => {
    const up = members.filter(({ isUp }) => isUp);
    return up.length >= needs && up.filter(stays).length < needs;
  });
}
