import { expect, it } from "vitest";
import { topo } from "./run-topo";

const files = {
  old: "192.0.2.1 dn1 /r1\n192.0.2.2 dn2 /r1\n",
  new: "host,rack\ndn1,r2\ndn3,r2\n",
  "one.sh": '#!/bin/sh\nfor host in "$@"; do echo /r1; done\n',
  "two.sh": '#!/bin/sh\nfor host in "$@"; do echo /r2; done\n',
  workers: "192.0.2.1\n",
};

it("lists the changes between two formats and says that a move needs a restart", async () => {
  const { stdout, exit } = await topo("diff old new", { files });
  expect(stdout).toMatch(
    /^\+ dn3 \/r2\n- dn2 \/r1\n~ dn1 \/r1 -> \/r2\n\n1 added, 1 removed, 1 moved\nThis needs a NameNode restart/,
  );
  expect(exit).toBe(1);
});

it("compares printTopology on standard input with a table", async () => {
  const stdin = "Rack: /r1\n   192.0.2.1:9866 (192.0.2.1) In Service\n";
  const { stdout } = await topo("diff - old --json", { files, stdin });
  expect(JSON.parse(stdout)).toMatchObject({
    added: [{ name: "dn2" }],
    moved: [],
    needsRestart: false,
  });
});

it("asks a script about the other side's hosts, or about those of --hosts", async () => {
  expect(await topo("diff script:./one.sh old", { files })).toMatchObject({
    exit: 0,
    stdout: "No differences.\n",
  });
  const both = "diff script:./one.sh script:./two.sh";
  expect(await topo(both, { files })).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("--hosts"),
  });
  expect((await topo(`${both} --hosts workers`, { files })).stdout).toContain(
    "~ 192.0.2.1 /r1 -> /r2",
  );
});

it.each(["diff old missing", "diff old old/x", "diff - -"])("cannot do %s", async (args) => {
  expect(await topo(args, { files })).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.not.stringContaining("Unexpected"),
  });
});
