import { expect, test } from "vitest";
import { durationOption } from "../src/arguments";

test.each([
  ["500ms", 500],
  ["90s", 90_000],
  ["30m", 1_800_000],
  ["30 min", 1_800_000],
  ["1.5H", 5_400_000],
  ["1h30m", 5_400_000],
  ["2 days", 172_800_000],
])("%s is a duration", (text, milliseconds) => {
  expect(durationOption("wait", text)).toBe(milliseconds);
});

test.each(["", "30", "0s", "-5m", "soon", "1mo", "2h later", "1,5h"])("%j is refused", (text) => {
  expect(() => durationOption("for", text)).toThrow("--for takes a duration with a unit");
});

test("a number alone is in the unit that the flag documents", () => {
  expect(durationOption("wait", "30", { bare: "m" })).toBe(1_800_000);
  expect(durationOption("wait", "30s", { bare: "m" })).toBe(30_000);
});

test("a duration that no timer could wait for is refused", () => {
  expect(() => durationOption("wait", "25d")).toThrow("--wait takes at most 24d");
});
