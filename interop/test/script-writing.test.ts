import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { folderWith, topo } from "../../packages/cli/test/run-topo";

const bin = fileURLToPath(new URL("../../packages/cli/bin/topo.cjs", import.meta.url));
const small = "10.0.0.1 /old\n";
const addresses = Array.from({ length: 20_000 }, (_, i) => `10.0.${i >> 8}.${i & 255}`);
const large = addresses.map((address, i) => `${address} /r${i >> 5}\n`).join("");
const write = (table) => `script --table ${table} --out out/topology.sh`;
const contents = (cwd) =>
  ["topology.sh", "dfs.hosts"].map((file) => readFileSync(join(cwd, "out", file), "utf8"));

// Node ignores this signal until a handler has come and gone. After that, the kernel kills it in
// the write that would pass the limit on a file's size.
const DIE_AT_LIMIT = 'process.on("SIGXFSZ", Boolean).off("SIGXFSZ", Boolean);';

it.each(["the script", "dfs.hosts"])("leaves whole files when it is killed in %s", async (file) => {
  // One CIDR row keeps the script shorter than dfs.hosts, so that a limit can fall between them.
  const large = "wide --hosts workers";
  const files = { small, wide: "10.0.0.0/8 /new\n", workers: addresses.join("\n"), "out/keep": "" };
  const [newScript, newHosts] = contents((await topo(write(large), { files })).cwd);
  const cwd = folderWith({ ...files, "die.cjs": DIE_AT_LIMIT });
  await topo(write("small"), { cwd });
  const [oldScript, oldHosts] = contents(cwd);

  const inScript = file === "the script";
  const limits = ["--core=0", `--fsize=${newScript.length + (inScript ? -1000 : 1000)}`];
  const writer = [process.execPath, "-r", "./die.cjs", bin, ...write(large).split(" ")];
  const { signal } = spawnSync("prlimit", [...limits, ...writer], { cwd });
  expect(signal).toBe("SIGXFSZ");
  expect(contents(cwd)).toEqual([inScript ? oldScript : newScript, oldHosts]);
  await topo(write(large), { cwd });
  expect(contents(cwd)).toEqual([newScript, newHosts]);
});

it("leaves the old files, and no others, when the disk fills", async () => {
  const cwd = folderWith({ small, large, "out/keep": "" });
  // The mount lives in a namespace of its own, so that it cannot outlast the test.
  const steps = `mount -t tmpfs -o size=32k tmpfs out && "$@" ${write("small")} >/dev/null &&
    cp -r out before && { "$@" ${write("large")}; echo status $?; } &&
    diff -r before out && echo unchanged`;
  const result = spawnSync("unshare", ["-m", "sh", "-c", steps, "sh", process.execPath, bin], {
    cwd,
    encoding: "utf8",
  });
  expect(result.stderr).toMatch(
    /^error: out\/topology.sh: Cannot write it: no space left on device/,
  );
  expect(result.stdout).toBe("status 2\nunchanged\n");
});
