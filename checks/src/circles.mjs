import { dirname, join } from "node:path";
import { importsOf } from "./layers.mjs";

/**
 * The circles among files that import each other, each as `a → b → a`. Imports of types count too:
 * a reader of either file must hold both in mind all the same.
 * @param {ReadonlyMap<string, string>} sources The text of each file, by its path.
 */
export function importCircles(sources) {
  /** @type {string[]} */
  const circles = [];
  const done = new Set();

  /** @param {string[]} trail The files that led here. @param {string} file */
  function visit(trail, file) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (trail.includes(file) || done.has(file)) return;
    const specifiers = importsOf(sources.get(file) ?? "").filter((name) => name.startsWith("."));
    for (const specifier of new Set(specifiers)) {
      const path = join(dirname(file), specifier);
      const target = [".ts", ".tsx", "/index.ts"]
        .map((end) => path + end)
        .find((name) => sources.has(name));
      if (target) visit([...trail, file], target);
    }
    done.add(file);
  }

  for (const file of sources.keys()) visit([], file);
  return circles;
}
