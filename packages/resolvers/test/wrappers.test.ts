import { describe, expect, it } from "vitest";
import { chain, withCache, withFallback } from "../src/index";
import { fakeResolver } from "./support";

const quiet = { onFallback() {} };

/** A resolver whose calls the test answers by hand. */
function manualResolver() {
  const calls = [];
  const resolve = (names) => new Promise((answer, fail) => calls.push({ names, answer, fail }));
  return { calls, resolve };
}

describe("withCache", () => {
  it("asks again once an answer has expired", async () => {
    const locations = { a: "/r1" };
    let time = 1;
    const cache = withCache(fakeResolver(locations), { ttl: 1000, now: () => time });
    await cache.resolve(["a"]);
    locations.a = "/r2";
    time = 1000;
    expect(await cache.resolve(["a"])).toEqual(["/r1"]);
    time = 1002;
    expect(await cache.resolve(["a"])).toEqual(["/r2"]);
  });

  it("drops the least recently used answer", async () => {
    const inner = fakeResolver({ a: "/r1", b: "/r1", c: "/r1" });
    const cache = withCache(inner, { max: 2 });
    for (const name of "abacab") await cache.resolve([name]);
    expect(inner.calls.join("")).toBe("abcb");
  });

  it("joins concurrent look-ups", async () => {
    const inner = manualResolver();
    const cache = withCache(inner);
    const both = Promise.all([cache.resolve(["a", "b", "a"]), cache.resolve(["b", "c"])]);
    expect(inner.calls.map(({ names }) => names)).toEqual([["a", "b"], ["c"]]);
    inner.calls[1].answer(["/c"]);
    inner.calls[0].answer(["/a", "/b"]);
    expect(await both).toEqual([
      ["/a", "/b", "/a"],
      ["/b", "/c"],
    ]);
  });

  it("passes a failure to all who wait, and does not keep it", async () => {
    const inner = manualResolver();
    const cache = withCache(inner);
    const waiting = Promise.allSettled([cache.resolve(["a", "b"]), cache.resolve(["b"])]);
    inner.calls[0].fail(new Error("outage"));
    expect((await waiting).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    const retry = cache.resolve(["b"]);
    inner.calls[1].answer(["/b"]);
    expect(await retry).toEqual(["/b"]);
  });

  it.each([
    ["an unknown host", (inner) => inner],
    ["a fallback", (inner) => withFallback(inner, quiet)],
    ["a stated fallback", (inner) => withFallback(inner, { ...quiet, location: "/spare" })],
    [
      "a fallback inside a chain",
      (inner) => chain([{ ...fakeResolver({}), fallback: "/x" }, withFallback(inner, quiet)]),
    ],
  ])("does not keep %s", async (_, wrap) => {
    const locations = {};
    const cache = withCache(wrap(fakeResolver(locations)));
    await cache.resolve(["a"]);
    locations.a = "/r1";
    expect(await cache.resolve(["a"])).toEqual(["/r1"]);
  });

  it("does not keep an answer that was under way during a reload", async () => {
    const inner = manualResolver();
    const cache = withCache(inner);
    const early = cache.resolve(["a"]);
    await cache.reload();
    inner.calls[0].answer(["/old"]);
    await early;
    const late = cache.resolve(["a"]);
    inner.calls[1].answer(["/new"]);
    expect(await late).toEqual(["/new"]);
  });

  it("reloads only the given hosts, in any spelling", async () => {
    const inner = fakeResolver({ a: "/r1", b: "/r1" });
    const cache = withCache(inner);
    await cache.resolve(["a", "b"]);
    await cache.reload(["A.:9866"]);
    await cache.resolve(["a", "b"]);
    expect(inner.calls).toEqual([["a", "b"], ["a"]]);
  });

  it.each([{ max: 0 }, { ttl: Number.NaN }])("refuses %o", (options) => {
    expect(() => withCache(fakeResolver({}), options)).toThrow("must be a whole number");
  });
});

it("a chain asks later resolvers only about what is still unknown", async () => {
  const links = [{ a: "/first" }, { a: "/second", b: "/second" }, {}].map(fakeResolver);
  expect(await chain(links).resolve(["b", "a"])).toEqual(["/second", "/first"]);
  expect(links.map(({ calls }) => calls)).toEqual([[["b", "a"]], [["b"]], []]);
});

describe("withFallback", () => {
  it.each([
    ["/r1", {}, "/default-rack"],
    ["/d1/row1/r1", {}, "/default-dc/default-2/default-rack"],
    ["/d1/r1/g1", { nodeGroups: true }, "/default-dc/default-rack/default-nodegroup"],
    ["/d1/r1", { location: "/d1//spare/" }, "/d1/spare"],
  ])("beside %s with %o gives %s, also in later calls", async (known, options, expected) => {
    const resolver = withFallback(fakeResolver({ a: known }), { ...quiet, ...options });
    expect(await resolver.resolve(["x", "a"])).toEqual([expected, known]);
    expect(await resolver.resolve(["x"])).toEqual([expected]);
  });

  it("refuses a location with no slash", () => {
    expect(() => withFallback(fakeResolver({}), { ...quiet, location: "spare" })).toThrow("spare");
  });
});
