import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { hostDependencies, scriptResolver, withFallback } from "../src/index";
import { failureOf, fileWith, scriptWith } from "./support";

const failureFor = (script, options) => failureOf(scriptResolver(script, options).resolve(["a"]));

it("ends the script's children with it", async () => {
  const script = scriptWith('exec 3> "$0.pipe"; sleep 600 & yes');
  execFileSync("mkfifo", [`${script}.pipe`]);
  // The pipe ends only when every process that holds it open has ended.
  const allEnded = readFile(`${script}.pipe`, "utf8");
  expect((await failureFor(script)).code).toBe("script-output");
  expect(await allEnded).toBe("");
});

it("times out when a child of an ended script holds its output open", async () => {
  const script = scriptWith("sleep 600 & echo /r1");
  expect((await failureFor(script, { timeout: 200 })).code).toBe("script-timeout");
});

it("takes any amount of standard error, and quotes its last line on failure", async () => {
  const script = scriptWith("yes | head -n 1000000 >&2; echo 'no table' >&2; exit 3");
  expect((await failureFor(script)).message).toContain('status 3 and said "no table"');
});

it("names the signal that ended a script", async () => {
  expect((await failureFor(scriptWith("kill -TERM $$"))).message).toContain("signal SIGTERM");
});

it("says why a script does not start", async () => {
  const plain = scriptWith("echo /r1");
  chmodSync(plain, 0o644);
  expect((await failureFor(plain)).message).toContain("chmod +x");
  expect((await failureFor(`${plain} --flag`)).message).toContain("with no arguments");
  const windows = fileWith("crlf.sh", "#!/bin/sh\r\necho /r1\r\n");
  expect((await failureFor(windows)).message).toContain("Windows line end");
});

it("keeps the depth of the script's own fallback when it knows no host", async () => {
  const script = scriptResolver(scriptWith("echo /default-dc/default-2/default-rack"));
  expect(await script.resolve(["a"])).toEqual([undefined]);
  const total = withFallback(script, { onFallback() {} });
  expect(await total.resolve(["a"])).toEqual(["/default-dc/default-2/default-rack"]);
});

it("lists the hosts that fail together with one", async () => {
  const script = scriptWith('if [ "$*" = vm1 ]; then echo vm2 vm3; echo vm2; fi');
  expect(await hostDependencies(script, "vm1")).toEqual(["vm2", "vm3"]);
  expect(await hostDependencies(script, "vm9")).toEqual([]);
  expect((await failureOf(hostDependencies(scriptWith("exit 1"), "vm1"))).code).toBe(
    "script-failed",
  );
});
