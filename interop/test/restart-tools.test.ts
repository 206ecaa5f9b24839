// The manual's restart scripts, with real pdsh and Ansible. Both run their commands locally.
import { expect, test } from "vitest";
import { blocksOf, repositoryText, workspace } from "../support/manual.mjs";

const [WITH_PDSH, WITH_ANSIBLE] = blocksOf("docs/restart.md", "sh");

test("the pdsh loop restarts each host once, and goes on after a failure", () => {
  const folder = workspace();
  folder.write("listing", repositoryText("examples/fsck.txt"));
  folder.command("hdfs", "cat listing; echo listed >> log");
  // This module runs a local process for each host, and no remote shell.
  const run = () => folder.sh(WITH_PDSH, { PDSH_RCMD_TYPE: "exec" });
  const patches = () =>
    folder
      .read("log")
      .split("listed\n")
      .map((batch) => batch.length / "patch\n".length);
  folder.command("patch-and-restart", '[ "$(grep -c listed log)" != 3 ] && echo patch >> log');
  expect(run().status).not.toBe(0);
  expect(patches()).toEqual([0, 2, 1, 0]);
  expect(run()).toMatchObject({ status: 0 });
  expect(patches()).toEqual([0, 2, 1, 0, 3, 3, 0]);
  expect(new Set(folder.read("done.txt").trim().split(/[,\n]/)).size).toBe(9);
});

test("the Ansible loop plays one batch at a time", () => {
  const folder = workspace();
  for (const name of ["topics.txt", "brokers.txt"]) {
    folder.write(name, repositoryText(`examples/kafka-grown/${name}`));
  }
  const task = { debug: { msg: "batch {{ ansible_play_hosts | join(' ') }}" }, run_once: true };
  const play = { hosts: "all", connection: "local", gather_facts: false, tasks: [task] };
  folder.write("patch.yml", JSON.stringify([play]));
  // Ansible refuses the pipes that Node gives it, which do not block.
  const { status } = folder.sh(`exec < /dev/null > log 2>&1\n${WITH_ANSIBLE}`);
  expect(status, folder.read("log")).toBe(0);
  expect(folder.read("log").match(/(?<="batch )[^"]+/g)).toEqual([
    "k1.example k4.example k7.example",
    "k2.example k5.example k8.example",
    "k3.example k6.example k9.example",
  ]);
});
