import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TopoError } from "@topo/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { hostCommand, runExecutor } from "../src/loop/index";

/** Runs an executor whose memory counts its polls, in simulated time. */
async function run(decisionAt, { look = async () => {}, act, mustFinish, ...options } = {}) {
  let time = 0;
  const told = [];
  const outcome = await runExecutor(
    { look, act, mustFinish, decide: (_, polls) => ({ memory: polls + 1, ...decisionAt(polls) }) },
    0,
    {
      wait: 60_000,
      clock: { now: () => time, sleep: async (milliseconds) => (time += milliseconds) },
      onProblem: ({ code }) => told.push([code, time]),
      ...options,
    },
  );
  return { ...outcome, codes: outcome.obstacles.map(({ code }) => code), told, time };
}

const slow = { code: "slow", message: "" };
const hopeless = { code: "hopeless", message: "", lasting: true };

test("it is done only when two polls in a row say so", async () => {
  expect(await run((poll) => ({ isDone: poll !== 1 }))).toMatchObject({ done: true, memory: 4 });
  expect(await run(() => ({ isDone: true, problems: [slow] }))).toMatchObject({ done: false });
});

test("a problem is told when it has lasted, and headway puts the limit off", async () => {
  const stuck = (poll) => ({ problems: poll === 1 ? [] : [slow], hasAdvanced: poll === 10 });
  expect(await run(stuck, { remind: 40_000 })).toMatchObject({
    codes: ["slow", "timeout"],
    time: 70_000,
    told: [
      ["slow", 5000],
      ["slow", 45_000],
    ],
  });
});

test("a lasting problem ends the run, once no work is under way", async () => {
  const outcome = await run((poll) => ({ problems: [hopeless], isBusy: poll < 9 }));
  expect(outcome).toMatchObject({ codes: ["hopeless"], time: 9000 });
});

test("a failed request is tried again, a refused one is not, and a bug is thrown", async () => {
  const failing = (error) => run(() => ({ actions: [1] }), { act: () => Promise.reject(error) });
  expect((await failing(new TopoError("cannot-read", ""))).time).toBe(60_000);
  expect((await failing(new TopoError("invalid-setting", ""))).time).toBe(0);
  await expect(failing(new TypeError("bug"))).rejects.toThrow("bug");
});

test("a signal ends the run before the next action, but not what must finish", async () => {
  const stop = new AbortController();
  const act = vi.fn(() => stop.abort());
  const options = { signal: stop.signal, act, mustFinish: (polls) => polls < 3 };
  expect((await run(() => ({ actions: [1] }), options)).codes).toEqual(["interrupted"]);
  expect(act).toHaveBeenCalledTimes(3);
});

test("a command that is no longer waited for runs to its end, and its output is kept", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "topo-test-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const enough = new AbortController();
  const lines = [];
  const onLine = (line) => lines.push(line) === 2 && enough.abort();
  const env = { PATH: process.env.PATH, TMPDIR: cwd };
  const script = 'echo "$WORD"; until [ -e go ]; do sleep 0.1; done; echo end >&2';
  const running = hostCommand(script, { cwd, env, onLine })("h1", { WORD: "stop" }, enough.signal);
  await expect(running).rejects.toThrow("It goes on as process");
  expect(lines[1]).toBe("h1: stop");
  const log = join(cwd, readdirSync(cwd)[0], "1-h1.log");
  await hostCommand("touch go", { cwd, env, onLine })("h2", {});
  await expect.poll(() => readFileSync(log, "utf8"), { timeout: 10_000 }).toBe("stop\nend\n");
});
