import { type ConnectionOptions, createSecureContext, type SecureContextOptions } from "node:tls";
import { TopoError } from "@topo/core";
import type { Properties } from "./properties";

const PEM_BLOCK = /(-----BEGIN [^-]+-----)([^-]*)(-----END [^-]+-----)/g;
/** The first byte of a PKCS12 store, whatever type the settings give it. */
const DER_SEQUENCE = 0x30;

const isPem = (store: Buffer | string) => store.includes("-----BEGIN ");

/** The entries of a JKS or PKCS12 store, in PEM. None if it does not open. */
async function entriesOf(store: Buffer, password = "", keyPassword?: string) {
  const { default: jks } = await import("jks-js");
  try {
    return Object.values(jks.toPem(store, password, keyPassword));
  } catch {
    return [];
  }
}

/** What the first of some settings holds, or the file that it names. Java's names come first. */
async function contentOf(properties: Properties, ...keys: string[]) {
  const key = properties.find(...keys);
  // librdkafka's word for the system's certificates.
  if (key === undefined || properties.get(key) === "probe") return undefined;
  if (key.endsWith(".location")) return properties.load(key);
  // A value that is continued over several lines has lost its line ends.
  const pem = properties
    .get(key)!
    .replace(PEM_BLOCK, (_, begin, body, end) =>
      [begin, ...body.split(/\s+|\\n/).filter(Boolean), end, ""].join("\n"),
    );
  if (isPem(pem)) return Buffer.from(pem);
  throw properties.fault(key, "holds no PEM. End each of its lines but the last with a backslash.");
}

/** The client's own key and certificate. Undefined for a store that does not open. */
async function identityOf(properties: Properties): Promise<SecureContextOptions | undefined> {
  const store = await contentOf(properties, "ssl.keystore.location");
  const passphrase = properties.get("ssl.key.password") || undefined;
  if (!store) {
    const chain = ["keystore.certificate.chain", "certificate.location", "certificate.pem"];
    return {
      key: await contentOf(properties, "ssl.keystore.key", "ssl.key.location", "ssl.key.pem"),
      cert: await contentOf(properties, ...chain.map((name) => `ssl.${name}`)),
      passphrase,
    };
  }
  if (isPem(store)) return { key: store, cert: store, passphrase };
  const password = properties.get("ssl.keystore.password");
  if (store[0] === DER_SEQUENCE) return { pfx: store, passphrase: password };
  const [own, another] = (await entriesOf(store, password, passphrase)).filter(({ key }) => key);
  return own && !another ? { key: own.key, cert: own.cert } : undefined;
}

export async function tlsOf(
  properties: Properties,
): Promise<{ tls: ConnectionOptions } | { needsJava: string }> {
  const names = ["truststore.location", "truststore.certificates", "ca.location", "ca.pem"];
  let ca: SecureContextOptions["ca"] = await contentOf(
    properties,
    ...names.map((name) => `ssl.${name}`),
  );
  if (ca && !isPem(ca)) {
    const entries = await entriesOf(ca, properties.get("ssl.truststore.password"));
    ca = entries.flatMap((entry) => entry.ca ?? entry.cert ?? []);
    if (ca.length === 0) return { needsJava: "this trust store, if its password is right" };
  }
  const identity = await identityOf(properties);
  if (!identity) return { needsJava: "this key store, if its password is right" };
  try {
    // Java trusts any certificate in the store, be it a root or not.
    const trust = { ca, allowPartialTrustChain: true };
    const secureContext = createSecureContext({ ...trust, ...identity });
    const algorithm = properties.get("ssl.endpoint.identification.algorithm");
    const anyName = (algorithm === "" || algorithm === "none") && {
      checkServerIdentity: () => undefined,
    };
    return { tls: { secureContext, rejectUnauthorized: true, ...anyName } };
  } catch (error) {
    const { message } = error as Error;
    if (identity.pfx && /unsupported/i.test(message)) {
      return { needsJava: "a key store with old ciphers" };
    }
    const next = "Check ssl.keystore.password, ssl.key.password and the key's format.";
    throw new TopoError("invalid-setting", `Cannot open the key (${message}). ${next}`, {
      file: properties.file,
    });
  }
}
