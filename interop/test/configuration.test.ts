// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hadoop's variables look the same
import { fileURLToPath } from "node:url";
import { isTopoError } from "@topo/core";
import { readConfiguration } from "@topo/resolvers";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../../packages/cli/test/run-topo";
import { compileJava, runJava } from "../support/java.mjs";

const KEYS = ["a", "b", "c", "net.topology.script.file.name", "dfs.nameservices"];
const OLD_KEYS = ["topology.script.file.name", "dfs.federation.nameservices"];
const PIECES = [
  ...["x", " ", "\n", "é", "$", "{", "}", "${", "&amp;", "&#65;", "<![CDATA[<y>]]>", "<!-- z -->"],
  ...["${a}", "${b}", "${c}", "${unset}", "${ a}", "${topology.script.file.name}"],
  ...[
    "${env.TOPO_SET}",
    "${env.TOPO_EMPTY:-d}",
    "${env.TOPO_EMPTY-d}",
    "${env.TOPO_UNSET-d}",
    "${env.TOPO_UNSET}",
  ],
];

const name = fc.constantFrom(...KEYS, ...OLD_KEYS);
const value = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 3 })
  .map((pieces) => pieces.join(""));
const final = fc.constantFrom("", "", "", "<final>true</final>", "<final> true </final>");
const property = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(name, value, final)
      .map(([n, v, f]) => `<property><name> ${n}\n</name><value>${v}</value>${f}</property>`),
  },
  fc
    .tuple(name, fc.constantFrom("", "short", "${b}"), fc.boolean())
    .map(([n, v, f]) => `<property name="${n}" value="${v}" final="${f}"/>`),
  name.map(
    (n) =>
      `<!-- <property name="${n}" value="old"/> --><property><name>${n}</name><description>d</description></property>`,
  ),
);

const wrapped = (items) =>
  `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">${items.join("\n")}</configuration>`;
const include = (...hrefs) =>
  fc
    .tuple(fc.constantFrom(...hrefs), fc.option(property, { freq: 4 }))
    .map(
      ([href, fallback]) =>
        `<xi:include href="${href}">${fallback ? `<xi:fallback>${fallback}</xi:fallback>` : ""}</xi:include>`,
    );
const file = (...hrefs) =>
  fc
    .array(fc.oneof({ weight: 6, arbitrary: property }, include(...hrefs)), { maxLength: 6 })
    .map(wrapped);

const folder = fc.record({
  "core-site.xml": file("sub/one.xml", "two.xml", "absent.xml"),
  "hdfs-site.xml": file("two.xml"),
  // Hadoop finds the first of these from here, and not the second.
  "sub/one.xml": file("two.xml", "three.xml"),
  "sub/three.xml": fc.array(property, { maxLength: 2 }).map(wrapped),
  "two.xml": fc.array(property, { maxLength: 3 }).map(wrapped),
});

async function ourValues(path) {
  const attempt = (work) =>
    work().catch((error) => (isTopoError(error) ? "error" : Promise.reject(error)));
  const lookUp = async (key) => {
    const setting = (await readConfiguration(path)).get(key);
    return setting ? `=${setting.value}` : "unset";
  };
  return Promise.all(KEYS.map((key) => attempt(() => lookUp(key))));
}

it("reads generated configuration folders as Hadoop's Configuration class does", async () => {
  vi.stubEnv("TOPO_SET", "from-env").stubEnv("TOPO_EMPTY", "");
  onTestFinished(() => vi.unstubAllEnvs());
  const samples = fc.sample(folder, { seed: 1, numRuns: 300 });
  const paths = samples.map((files) => folderWith(files));
  const classpath = compileJava("hadoop", [
    fileURLToPath(new URL("../java/ReadConfiguration.java", import.meta.url)),
  ]);
  const lines = runJava(classpath, "ReadConfiguration", [KEYS.join(), ...paths])
    .trim()
    .split("\n");
  const theirs = lines.map((line) =>
    line.split(" ").map((word) => decodeURIComponent(word.replaceAll("+", " "))),
  );

  for (const [index, path] of paths.entries()) {
    expect(await ourValues(path), JSON.stringify(samples[index], null, 2)).toEqual(theirs[index]);
  }
  const outcomes = new Set(theirs.flat().map((word) => word[0]));
  expect([...outcomes].sort()).toEqual(["=", "e", "u"]);
});
