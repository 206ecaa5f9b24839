import { text } from "node:stream/consumers";
import * as v from "valibot";
import { type Page, streamPage, unreadable, WEB_PORT, type WebAccess } from "./http";

/** The JMX page of 10,000 DataNodes has about 7 MiB. */
const MAX_PAGE_BYTES = 2 ** 27;

/** JMX gives lists and tables as JSON inside a string. */
export const jsonText = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(v.string(), v.parseJson(), schema);

/** For a server that is asked every second, and whose machine may be down: 5 s, or more as `timeout` rises. */
export const brief = (access: WebAccess): WebAccess => ({
  ...access,
  timeout: Math.min(access.timeout, Math.max(5000, access.timeout / 12)),
});

export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  json: unknown,
  origin: string,
  what: string,
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, json, { abortEarly: true });
  if (success) return output;
  const field = v.getDotPath(issues[0]);
  const cause = field
    ? `: ${field} is ${issues[0].input === undefined ? "absent" : "not valid"}`
    : "";
  throw unreadable(origin, `Its ${what} is not a NameNode's${cause}. ${WEB_PORT}`);
}

async function readPage<Schema extends v.GenericSchema>(
  page: Page,
  schema: Schema,
  access: WebAccess,
) {
  const body = await text(streamPage(page, access, MAX_PAGE_BYTES));
  return checked(jsonText(schema), body, page.origin, `page /${page.page}`);
}

const JMX = v.object({ beans: v.array(v.record(v.string(), v.unknown())) });

export async function readBeans(origin: string, parameters: Page["parameters"], access: WebAccess) {
  return (await readPage({ origin, page: "jmx", parameters }, JMX, access)).beans;
}

/** One bean of a NameNode. */
export async function readBean<Schema extends v.GenericSchema>(
  origin: string,
  name: string,
  schema: Schema,
  access: WebAccess,
) {
  const [bean] = await readBeans(origin, { qry: `Hadoop:service=NameNode,name=${name}` }, access);
  if (bean) return checked(schema, bean, origin, name);
  throw unreadable(origin, "This is not a NameNode, or it is still starting. Check the address.");
}

const STATUS = v.object({
  State: v.string(),
  HostAndPort: v.string(),
  SecurityEnabled: v.optional(v.boolean()),
});

export const readStatus = (origin: string, access: WebAccess) =>
  readBean(origin, "NameNodeStatus", STATUS, access);

/** The trimmed value of a key in Hadoop's configuration. */
export type Settings = (key: string) => string | undefined;

const CONF = v.object({
  properties: v.array(v.object({ key: v.string(), value: v.nullish(v.string()) })),
});

/** The configuration that a NameNode runs on. */
export async function readSettings(origin: string, access: WebAccess): Promise<Settings> {
  const page: Page = { origin, page: "conf", parameters: { format: "json" } };
  const { properties } = await readPage(page, CONF, access);
  const values = new Map(properties.map(({ key, value }) => [key, value?.trim()]));
  return (key) => values.get(key);
}
