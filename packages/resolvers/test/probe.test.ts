import { expect, it } from "vitest";
import { probeResolver, scriptResolver } from "../src/index";
import { fakeResolver, scriptWith } from "./support";

const hosts = ["a", "b", "c"].map((name, index) => ({ name, file: "workers", line: index + 1 }));
const probe = (body) => probeResolver(scriptResolver(scriptWith(body)), hosts, { stranger: "x" });
const eachHost = (cases) => `for host do case $host in ${cases} esac; done`;

it("finds nothing wrong with a sound script", async () => {
  const { findings, located } = await probe(
    eachHost("x) echo /default-dc/default-rack;; *) echo /d1/$host;;"),
  );
  expect(findings).toEqual([]);
  expect(located.map(({ location }) => location)).toEqual(["/d1/a", "/d1/b", "/d1/c"]);
});

it("catches answers that are glued together, which work for one host", async () => {
  const { findings, located } = await probe(eachHost("*) printf /r1;;"));
  expect(findings).toMatchObject([{ code: "script-answer-count", severity: "error" }]);
  expect(findings[0].message).toContain('a batch. It gave 1 answer for 3 hosts: "/r1/r1/r1".');
  expect(findings[0].fix).toMatch(/^Print one location/);
  expect(located.length).toBe(3);
});

it("catches answers that come in another order", async () => {
  const { findings } = await probe(`${eachHost("*) echo /$host;;")} | sort -r`);
  expect(findings).toMatchObject([1, 3].map((line) => ({ code: "inconsistent-answer", line })));
});

it("reports an unknown host on its line, and a default of the wrong depth", async () => {
  const { findings } = await probe(eachHost("a | c) echo /d1/r1;; *) echo /default-rack;;"));
  expect(findings).toMatchObject([
    { code: "unmapped-host", file: "workers", line: 2 },
    { code: "default-depth", fix: "Answer /default-dc/default-rack for unlisted hosts." },
  ]);
});

it("warns of a script that fails for clients", async () => {
  const { findings } = await probe(eachHost("x) exit 1;; *) echo /r1;;"));
  expect(findings).toMatchObject([{ code: "script-failed", severity: "warning" }]);
});

it("reports a script that always fails once", async () => {
  expect((await probe("exit 1")).findings).toMatchObject([{ code: "script-failed" }]);
});

it("asks about every host of a large cluster, but singly about a sample", async () => {
  const many = Array.from({ length: 5000 }, (_, index) => ({ name: `dn${index}` }));
  const resolver = fakeResolver(
    Object.fromEntries(many.slice(0, -1).map(({ name }) => [name, "/r1"])),
  );
  const { findings } = await probeResolver(resolver, many);
  expect(findings).toMatchObject([{ message: "The mapping has no rack for dn4999." }]);
  expect(resolver.calls.length).toBe(201);
});
