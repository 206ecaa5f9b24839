import { describe, expect, test } from "vitest";
import {
  joinPath,
  locationDepth,
  NetworkTopology,
  normalizeLocation,
  parsePath,
} from "../src/index";
import { replay, scenariosOf } from "./support/replay";

describe("NodeBase", () => {
  const operations = {
    normalize: ({ input }) => normalizeLocation(input),
    depth: ({ input }) => locationDepth(input),
    parse: ({ input }) => parsePath(input),
    node: ({ name, location }) => ({
      path: joinPath(location, name),
      name,
      location: normalizeLocation(location),
    }),
  };

  test.each(scenariosOf(new URL("fixtures/paths.json", import.meta.url)))("$name", ({ steps }) => {
    for (const step of steps) {
      const answer = () => operations[step.op](step);
      if (step.error) expect(answer).toThrow(step.error);
      else expect(answer()).toEqual(step.expect);
    }
  });
});

describe("NetworkTopology", () => {
  replay(new URL("fixtures/topology.json", import.meta.url), NetworkTopology);
});
