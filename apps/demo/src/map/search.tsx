import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { grouped } from "topo-internal";
import type { Tree } from "../work/tree-text";
import { describe } from "./describe";
import { type Item, isHost } from "./item";

const SHOWN = 8;

/** Domains come before hosts, and whatever has the query as a whole name before both. */
function searchIn(tree: Tree): (query: string) => Item[] {
  let entries: { item: Item; words: string }[] | undefined;
  const entry = (item: Item, also = "") => ({
    item,
    words: ` ${item.name} ${isHost(item) ? also : item.path} `.toLowerCase(),
  });
  return (query) => {
    const text = query.trim().toLowerCase();
    if (text === "") return [];
    entries ??= [
      ...tree
        .domains()
        .slice(1)
        .map((domain) => entry(domain)),
      ...tree.hosts().map((host) => entry(host, host.data?.also)),
    ];
    const found = entries.filter(({ words }) => words.includes(text));
    const whole = found.filter(({ words }) => words.includes(` ${text} `));
    return [...new Set([...whole, ...found])].map(({ item }) => item);
  };
}

export function Search({ tree, onChoose }: { tree: Tree; onChoose: (item: Item) => void }) {
  const query = useSignal("");
  const active = useSignal(0);
  const search = useMemo(() => searchIn(tree), [tree]);
  const found = useMemo(() => search(query.value), [search, query.value]);
  const shown = found.slice(0, SHOWN);

  function type(text: string) {
    query.value = text;
    active.value = 0;
  }

  function choose(item: Item | undefined) {
    if (!item) return;
    type("");
    onChoose(item);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (step !== undefined) active.value = (active.value + step) % shown.length || 0;
    else if (event.key === "Enter") choose(shown[active.value]);
    else if (event.key === "Escape") type("");
    else return;
    event.preventDefault();
  }

  return (
    <div class="search">
      <input
        type="text"
        role="combobox"
        aria-label="Find a host, address or rack"
        placeholder="Find a host, address or rack"
        aria-expanded={shown.length > 0}
        aria-controls="search-results"
        aria-activedescendant={shown.length > 0 ? `search-result-${active.value}` : undefined}
        autocomplete="off"
        spellcheck={false}
        value={query.value}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => type("")}
        onKeyDown={onKeyDown}
      />
      <div class="search-results" hidden={query.value.trim() === ""}>
        <div id="search-results" role="listbox" aria-label="Matches" hidden={shown.length === 0}>
          {shown.map((item, index) => (
            <div
              key={item.path}
              id={`search-result-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active.value}
              onMouseDown={() => choose(item)}
            >
              <strong>{item.name}</strong> {describe(tree, item)}
            </div>
          ))}
        </div>
        <p role="status">{found.length === 0 ? "No match" : `${grouped(found.length)} found`}</p>
      </div>
    </div>
  );
}
