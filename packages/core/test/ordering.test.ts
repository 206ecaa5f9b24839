import { expect, test } from "vitest";
import { errorOf, names, tally, treeOf } from "./support/helpers";

const tree = () => treeOf("/d1/r1/a /d1/r1/b /d1/r2/c /d1/r2/d /d1/r3/e /d2/r1/f");

test("gives a new array and leaves the caller's alone", () => {
  const hosts = Object.freeze(["f", "c", "b", "a"]);
  expect(names(tree().sortByDistance("a", hosts))).toEqual(["a", "b", "c", "f"]);
});

test.each(["a", undefined])(
  "every order of a tie is as likely as any other (reader %s)",
  (reader) => {
    const topology = tree();
    const orders = tally(6000, () =>
      names(topology.sortByDistance(reader, ["c", "d", "e"])).join(),
    );
    expect(orders.size).toBe(6);
    for (const count of orders.values()) expect(Math.abs(count - 1000)).toBeLessThan(120);
  },
);

test("compareTies orders hosts at one distance only", () => {
  const compareTies = (a, b) => b.name.localeCompare(a.name);
  const sorted = tree().sortByDistance("a", ["c", "f", "e", "b", "d"], { compareTies });
  expect(names(sorted)).toEqual(["b", "e", "d", "c", "f"]);
});

test("a reader may be a rack", () => {
  expect(names(tree().sortByDistance("/d1/r3", ["f", "a", "e"]))).toEqual(["e", "a", "f"]);
});

test("a name that is not in the tree cannot be placed", () => {
  expect(errorOf(() => tree().sortByDistance("nobody", ["a"])).code).toBe("unknown-host");
  expect(errorOf(() => tree().sortByDistance("a", ["nobody"])).code).toBe("unknown-host");
});
