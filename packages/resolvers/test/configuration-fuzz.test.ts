// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hadoop's variables look the same
import { isTopoError } from "@topo/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseConfiguration } from "../src/conf/parse-configuration";
import { substitute } from "../src/conf/variables";

const text = fc.string({ unit: fc.constantFrom(...'ab${}<&"é -'), minLength: 1, maxLength: 8 });
const property = fc.record({ name: fc.constantFrom(..."ab"), value: text, form: fc.nat(2) });
const escaped = (value) => value.replace(/[<&"]/g, (char) => `&#${char.charCodeAt(0)};`);
const FORMS = [
  (name, value) => `<property><name> ${name} </name><value>${escaped(value)}</value></property>`,
  (name, value) => `<property name="${name}" value="${escaped(value)}"/>`,
  (name, value) =>
    `<!-- x --><property><value><![CDATA[${value}]]></value><name>${name}</name></property>`,
];
const SPLINTERS = [
  "",
  "<",
  ">",
  "&",
  "&x;",
  "&#0;",
  "&#99999999;",
  '"',
  "\0",
  "\ud800",
  "]]>",
  "<!--",
  "<!DOCTYPE a [",
  "<?",
  "<include href='a'/>",
  "${a}",
];

it("reads 2,000 generated files right, and 100,000 damaged ones with no crash", () => {
  const damage = fc.tuple(fc.nat(400), fc.nat(12), fc.constantFrom(...SPLINTERS));
  const damages = fc.sample(damage, { seed: 2, numRuns: 100_000 });
  const outcomes = { read: 0, refused: 0 };
  for (const properties of fc.sample(fc.array(property, { maxLength: 3 }), {
    seed: 1,
    numRuns: 2000,
  })) {
    const body = properties.map(({ name, value, form }) => FORMS[form](name, value));
    const xml = ["<configuration>", ...body, "</configuration>"].join("\n");
    expect(parseConfiguration(xml, "f")).toMatchObject(
      properties.map(({ name, value }, index) => ({ name, value, line: index + 2 })),
    );
    for (const [offset, length, splinter] of damages.splice(-50)) {
      const at = offset % xml.length;
      try {
        const items = parseConfiguration(xml.slice(0, at) + splinter + xml.slice(at + length), "f");
        const rawValue = (name) => items.find((item) => item.name === name)?.value;
        for (const item of items) if (item.value) substitute(item, rawValue, {});
        outcomes.read++;
      } catch (error) {
        if (!isTopoError(error) || error.file !== "f") throw error;
        outcomes.refused++;
      }
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(1000);
});
