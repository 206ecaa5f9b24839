import type { ConnectionOptions } from "node:tls";
import type { ConnectOptions } from "../cluster";
import { Properties } from "./properties";
import { tlsOf } from "./tls";

const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;
const JAVA_MECHANISMS = ["GSSAPI", "OAUTHBEARER", "AWS_MSK_IAM"];
/** Settings that name Java classes to load. */
const PLUG_INS = /^(?:config\.providers|security\.providers|(?:sasl|ssl)\.[a-z.]*\.class)$/;
const JAAS_OPTION = /([\w.]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s;]+))/g;

export interface Security {
  readonly tls?: ConnectionOptions;
  readonly sasl?: { mechanism: (typeof MECHANISMS)[number]; username: string; password: string };
}

export interface Settings extends Security {
  /** What in the file only Kafka's own tools can use. */
  readonly needsJava?: string;
  readonly properties?: Properties;
}

/** Reads the file of Kafka's `--command-config`. */
export async function readSettings({ commandConfig, cwd = "" }: ConnectOptions): Promise<Settings> {
  if (commandConfig === undefined) return {};
  const properties = await Properties.read(commandConfig, cwd);
  const protocol = properties.get("security.protocol")?.toUpperCase() ?? "PLAINTEXT";
  if (!/^(?:SASL_)?(?:PLAINTEXT|SSL)$/.test(protocol)) {
    const rest = "must be PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.";
    throw properties.fault("security.protocol", rest);
  }
  return {
    properties,
    needsJava: properties.find(...properties.keys.filter((key) => PLUG_INS.test(key))),
    ...(protocol.endsWith("SSL") && (await tlsOf(properties))),
    ...(protocol.startsWith("SASL") && saslOf(properties)),
  };
}

function saslOf(properties: Properties): Settings {
  const key = properties.find("sasl.mechanism", "sasl.mechanisms");
  if (!key) return { needsJava: "GSSAPI, which is Kafka's default for sasl.mechanism" };
  const named = properties.get(key)!.toUpperCase();
  if (!/^[\w-]{1,20}$/.test(named)) {
    throw properties.fault(key, "must be one name, such as PLAIN or SCRAM-SHA-512.");
  }
  const mechanism = MECHANISMS.find((known) => known === named);
  if (!mechanism) {
    return {
      needsJava: `the SASL mechanism ${JAVA_MECHANISMS.includes(named) ? named : `of ${key}`}`,
    };
  }
  const options = Array.from(
    (properties.get("sasl.jaas.config") ?? "").matchAll(JAAS_OPTION),
    ([, key, double, single, bare]) => [key, (double ?? single)?.replace(/\\(.)/g, "$1") ?? bare],
  );
  const {
    username = properties.get("sasl.username"),
    password = properties.get("sasl.password"),
    tokenauth,
  } = Object.fromEntries(options);
  if (tokenauth === "true") return { needsJava: "a delegation token" };
  if (username && password) return { sasl: { mechanism, username, password } };
  const half = properties.find("sasl.username", "sasl.password");
  if (half) throw properties.fault(half, "is not enough. Give sasl.username and sasl.password.");
  return { needsJava: "a login with no username and password in sasl.jaas.config" };
}
