// The built command, with a heap far too small to hold what these files describe.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const bin = fileURLToPath(new URL("../bin/topo.cjs", import.meta.url));
const many = (count, row) => Array.from({ length: count }, (_, i) => row(i)).join("");

it.each([
  ["lines", () => "a1 /r\n".repeat(2_500_001), /2500000 lines/],
  ["a line", () => "a".repeat(20_000_000), /:1: .*characters in a line/],
  ["a name", () => `${"a".repeat(1025)} /r`, /:1: .*1024 characters/],
  ["levels", () => `a1 ${"/r".repeat(33)}`, /:1: .*32 levels/],
  ["unreadable rows", () => "a1\n".repeat(2_000_000), /:1: .*100000 rows that cannot be read/],
  ["one host's addresses", () => many(300, (i) => `1::${i} a1 /r\n`), /:257: .*256 names/],
  ["a quoted cell", () => `host,rack\n"${"a\n".repeat(2_000_000)}`, /:2: A quote .* out of place/],
  ["JSON nesting", () => `{"hosts": ${"[".repeat(5_000_000)}`, /64 levels of nesting/],
  ["JSON rows", () => `[${"{},".repeat(2_500_001)}{}]`, /2500000 rows/],
  ["JSON values", () => `{"hosts": [${"0,".repeat(20_000_001)}0]}`, /20000000 values/],
  ["XML nesting", () => "<topology>".repeat(1_000_000), /levels of nesting/],
  ["XML tags", () => "<a/>".repeat(2_500_001), /2500000 tags/],
  ["host ranges multiplied", () => "a[1-9999]b[1-9999] /r", /:1: .*2500000/],
  ["a Slurm range", () => "SwitchName=s Nodes=n[1-99999999999]", /:1: .*65536 names/],
  ["Slurm ranges multiplied", () => "SwitchName=s Nodes=a[1-9999]b[1-9999]", /:1: .*2500000/],
  [
    "Slurm ranges added up",
    () => many(99, (i) => `SwitchName=s${i} Nodes=n${i}-[1-60000]\n`),
    /:42: .*2500000/,
  ],
])("refuses past the limit on %s", (_, text, message) => {
  const args = ["--max-old-space-size=128", bin, "print", "--table", "-"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    input: text(),
    encoding: "utf8",
  });
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
