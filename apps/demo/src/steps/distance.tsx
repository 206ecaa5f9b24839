import { computed, signal } from "@preact/signals";
import { kindOf, nearness } from "../map/describe";
import { isHost, pathBetween } from "../map/item";
import { HostLine } from "../parts/status";
import { tree } from "../state/drawn";
import { pickedHost } from "../state/picks";
import type { Step } from "./step";

const ends = { A: pickedHost(0.04), B: pickedHost(0.75) };
const next = signal<keyof typeof ends>("A");

function Panel() {
  const [a, b] = [ends.A.host.value, ends.B.host.value];
  const switches = pathBetween(a, b).slice(1, -1);
  return (
    <>
      <h2>How far apart are two hosts?</h2>
      <p>
        Hosts in a rack share a switch, so they talk fast and fail together. Hadoop sees the network
        as a tree, and counts the links between two hosts.
      </p>
      {tree.value!.hasNodeGroups && (
        <p>Virtual machines on one server form a node group, and fail together too.</p>
      )}
      <p class="prompt">Click a host to make it {next}.</p>
      <div class="result" aria-live="polite">
        <p class="figure">
          <strong>Distance {tree.value!.distance(a, b)}</strong> {nearness(tree.value!, a, b)}
        </p>
        <ol class="chain" aria-label="Path">
          <li>
            <HostLine badge="A" host={a} />
          </li>
          {switches.map((item) => (
            <li key={item.path} class="link switch">
              {item.parent ? (
                <>
                  {item.name} <small>{kindOf(tree.value!, item)}</small>
                </>
              ) : (
                "core"
              )}
            </li>
          ))}
          <li>
            <HostLine badge="B" host={b} />
          </li>
        </ol>
      </div>
    </>
  );
}

export const distance: Step = {
  title: "Distance",
  Panel,
  marks: computed(() => ({
    badges: Object.entries(ends).map(([text, { host }]) => ({ host: host.value, text })),
    routes: [{ from: ends.A.host.value, to: ends.B.host.value, numbered: true }],
  })),
  pick(item) {
    if (!isHost(item)) return false;
    ends[next.value].name.value = item.name;
    next.value = next.value === "A" ? "B" : "A";
    return true;
  },
};
