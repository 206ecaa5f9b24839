import { expect, test } from "vitest";
import { isUnknownRack } from "../src";

test.each([
  undefined,
  "/",
  "/default-rack",
  "/default",
  "/default/rack",
  "/dc1/default-rack",
  "/dc1/default",
  "/rack-default",
  "/rack-unknown",
  "/UNKNOWN_DC/UNKNOWN_RACK",
  "/Default_Rack/",
  "/default-dc/default-2/default-rack",
  "/default-rack/default-nodegroup",
])("%s is no rack", (location) => expect(isUnknownRack(location)).toBe(true));

test.each(["/rack1", "/default/rack7", "/default-dc/r1", "/dc1/rack", "/rack", "/defaults"])(
  "%s is a rack",
  (location) => expect(isUnknownRack(location)).toBe(false),
);

test("with node groups, the rack is the last level but one", () => {
  expect(isUnknownRack("/default/group1", { nodeGroups: true })).toBe(true);
  expect(isUnknownRack("/rack1/default", { nodeGroups: true })).toBe(false);
});
