// With quorums, snapshots and data centres, every command gives one answer, and a yes is true.
import { describe, expect, test } from "vitest";
import { auditListing, mayStop, planChange, planRestart } from "../../src/index";
import { quorumsLostWithout, withServices } from "./services";
import { CASES, forEachCase, harmedWithout, hostsNamed, SEEDS, shownHosts, TIMEOUT } from "./truth";

/** Each of these clusters takes dozens of questions. */
const SOME = SEEDS.slice(0, SEEDS.length / 8);
const FEW = SEEDS.slice(0, SEEDS.length / 100);

const subsetsOf = ([first, ...rest]) =>
  first === undefined ? [[]] : subsetsOf(rest).flatMap((set) => [set, [first, ...set]]);
const namesOf = (hosts) => hosts.map(({ name }) => name);
const aboutQuorums = (problems) => problems.filter(({ code }) => code.includes("quorum"));

/** Some sets of hosts, then some racks and data centres. */
function questionsOn(cluster) {
  const { some, below } = cluster.roll;
  const hosts = shownHosts(cluster);
  const domains = hosts.flatMap(({ location }) => [location, location.replace(/(.)\/.*/, "$1")]);
  return [
    ...[1, 2, 3].map(() => some(namesOf(hosts), 1 + below(3))),
    ...some([...new Set(domains)], 2).map((path) => [path]),
  ];
}

const harmOf = (cluster, names) => ({
  blocks: harmedWithout(cluster, hostsNamed(cluster, names)).length,
  quorums: quorumsLostWithout(cluster, names).length,
});
const NO_HARM = { blocks: 0, quorums: 0 };

describe.each(Object.keys(CASES))("%s", { timeout: TIMEOUT }, (system) => {
  test("a yes is true, and an audit, a restart and a drain all give it", async () => {
    const seen = { yes: 0, quorums: 0, batches: 0, blocked: 0 };
    const check = async (cluster) => {
      const { input, options } = await withServices(cluster, false);
      const { batches, blocked } = await planRestart(input, options);
      for (const batch of batches)
        expect((await mayStop(input, batch, options)).obstacles, `batch ${batch}`).toEqual([]);
      for (const host of blocked)
        expect((await mayStop(input, [host], options)).safe, `blocked ${host}`).toBe(false);
      seen.batches += batches.length;
      seen.blocked += blocked.length;
      for (const names of [...batches, ...questionsOn(cluster)]) {
        const { obstacles: _all, quorums, ...answer } = await mayStop(input, names, options);
        const { failure } = await auditListing(input, { ...options, fail: names });
        expect(failure).toEqual(answer);
        const harm = harmOf(cluster, names);
        expect(answer.safe ? harm : NO_HARM, `yes to ${names}`).toEqual(NO_HARM);
        const { warnings } = await planChange(input, { ...options, drain: names });
        expect(aboutQuorums(warnings), `drain ${names}`).toEqual(quorums);
        seen.yes += Number(answer.safe);
        seen.quorums += harm.quorums;
      }
    };
    await forEachCase(system, { levels: true }, check, SOME);
    for (const [what, count] of Object.entries(seen))
      expect(count, what).toBeGreaterThan(SOME.length / 4);
  });

  test("on a clean cluster, every set of hosts gets a yes exactly when that is true", async () => {
    const check = async (cluster) => {
      const { input, options } = await withServices(cluster, true);
      expect((await planRestart(input, options)).blocked).toEqual([]);
      for (const names of subsetsOf(namesOf(shownHosts(cluster)).slice(0, 8)).slice(1)) {
        const { blocks, quorums } = harmOf(cluster, names);
        expect((await mayStop(input, names, options)).safe, `${names}`).toBe(
          blocks + quorums === 0,
        );
      }
    };
    await forEachCase(system, { clean: true, levels: true }, check, FEW);
  });

  test("healthy over data centres means that losing one costs nothing, or the reason is given", async () => {
    const seen = { safe: 0, faulty: 0, excused: 0 };
    await forEachCase(system, { clean: true, wide: true, levels: true }, async (cluster) => {
      const report = await auditListing(cluster.text, { ...cluster.options, spreadDepth: 1 });
      const costs = ["/d0", "/d1"].some(
        (path) => harmedWithout(cluster, hostsNamed(cluster, [path]))[0],
      );
      const hasOne = report.domains.filter(({ kind }) => kind === "data-centre").length < 2;
      const isExcused =
        hasOne || report.warnings.some(({ code }) => /^too-few-|^crowded|too-high/.test(code));
      expect(report.ok && costs && !isExcused).toBe(false);
      seen[costs ? (report.ok ? "excused" : "faulty") : "safe"]++;
    });
    for (const [what, count] of Object.entries(seen))
      expect(count, what).toBeGreaterThan(SEEDS.length / 50);
  });
});
