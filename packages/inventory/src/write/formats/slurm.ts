import { bareName } from "../../hosts/record";
import { foldHostlist } from "../../syntax/hostlist";
import type { Target, Writer } from "../target";

/** Switch names are global, so each carries those above it: `/east/r1` is `east-r1`. */
const switchName = (path: string) => path.slice(1).replaceAll("/", "-");

function addTo(lists: Map<string, Set<string>>, key: string, member: string): void {
  lists.set(key, (lists.get(key) ?? new Set<string>()).add(member));
}

function refuseNamesakes(paths: Iterable<string>, target: Target): Map<string, string> {
  const owners = new Map<string, string>();
  for (const path of paths) {
    const name = switchName(path);
    if (owners.has(name))
      throw target.refusal(
        `both ${owners.get(name)} and ${path}: each would be the switch ${name}`,
      );
    owners.set(name, path);
  }
  return owners;
}

export const writer: Writer = {
  holds: ["locations"],
  *write({ hosts }, target) {
    target.requireOneDepth();
    const locationOf = target.locations((location) => location.replace(/[^\w./-]/gu, "_"));
    const nodes = new Map<string, Set<string>>();
    const children = new Map<string, Set<string>>();
    for (const host of hosts) {
      addTo(nodes, locationOf(host.location), target.name(bareName(host), /^\w[\w.-]*$/, host));
    }
    for (let path of nodes.keys()) {
      while (path !== "") {
        const parent = path.slice(0, path.lastIndexOf("/"));
        addTo(children, parent, switchName(path));
        path = parent;
      }
    }
    const taken = refuseNamesakes([...nodes.keys(), ...children.keys()], target);
    // Slurm runs no job across switches that have none above them.
    let root = "root";
    while (taken.has(root)) root += "_";

    for (const [path, names] of nodes)
      yield `SwitchName=${switchName(path)} Nodes=${foldHostlist([...names])}`;
    const depthOf = (path: string) => path.split("/").length;
    for (const [path, names] of [...children].sort(([a], [b]) => depthOf(b) - depthOf(a))) {
      yield `SwitchName=${switchName(path) || root} Switches=${foldHostlist([...names])}`;
    }
  },
};
