import fc from "fast-check";
import { expect, test } from "vitest";
import {
  countLeading,
  duration,
  respellOptions,
  someOf,
  sortFew,
  splitPort,
  withPort,
} from "../src";

test.each([
  ["dn1", "dn1", undefined],
  ["dn1:9866", "dn1", 9866],
  ["[2001:db8::1]:9866", "2001:db8::1", 9866],
  ["2001:db8:0:0:0:0:0:1:9866", "2001:db8:0:0:0:0:0:1", 9866],
  ["2001:db8::1:20", "2001:db8::1:20", undefined],
])("%s has the host %s and the port %s", (text, host, port) => {
  expect(splitPort(text)).toEqual({ host, port });
  expect(splitPort(withPort(host, port))).toEqual({ host, port });
});

test("only options that the reader has are respelled", () => {
  expect(respellOptions("Set `prefix`, not `constructor`.", { prefix: "--prefix" })).toBe(
    "Set --prefix, not `constructor`.",
  );
});

test("a long list is cut, with the count of the rest", () => {
  expect(someOf(["a", "b", "c"])).toBe("a, b, c");
  expect(someOf(["a", "b", "c"], 1)).toBe("a and 2 more");
});

test.each([
  [0, "0 s"],
  [44.2, "45 s"],
  [3599.5, "1 h"],
  [11_990, "3 h 20 min"],
  [187_000, "2 days 4 h"],
])("%s seconds are %s", (seconds, text) => expect(duration(seconds)).toBe(text));

test("sortFew and countLeading agree with sort and filter", () => {
  const property = fc.property(fc.array(fc.nat(5)), fc.nat(6), (ranks, limit) => {
    const items = ranks.map((rank, at) => ({ rank, at }));
    const sorted = items.toSorted((a, b) => a.rank - b.rank);
    const isBelow = ({ rank }) => rank < limit;
    expect(sortFew(items, ({ rank }) => rank)).toEqual(sorted);
    expect(countLeading(sorted, isBelow)).toBe(sorted.filter(isBelow).length);
  });
  fc.assert(property, { seed: 1 });
});
