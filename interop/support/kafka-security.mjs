// Listeners with TLS and logins for `startKafka`, and the accounts that use them.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "./hdfs-cluster.mjs";

export const PASSWORD = 'pass "word" 7';
export const PORTS = { login: 9094, certificate: 9095, odd: 9096 };

/** Makes an authority in `folder`. `issue` writes NAME.key, NAME.crt, and both in NAME.pem. */
export function certificateAuthority(folder, { isIntermediate = false } = {}) {
  const openssl = (words) =>
    execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "pipe" });
  const request = (name) =>
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.crt`;
  if (isIntermediate) openssl(request("root"));
  openssl(`${request("ca")}${isIntermediate ? " -CA root.crt -CAkey root.key" : ""}`);
  function issue(name, address = "127.0.0.1") {
    const extensions = `-addext subjectAltName=IP:${address} -addext basicConstraints=CA:FALSE`;
    openssl(`${request(name)} -CA ca.crt -CAkey ca.key ${extensions}`);
    const parts = ["key", "crt"].map((ending) => readFileSync(join(folder, `${name}.${ending}`)));
    writeFileSync(join(folder, `${name}.pem`), parts.join(""));
    return join(folder, `${name}.pem`);
  }
  return { file: join(folder, "ca.crt"), issue, openssl };
}

/** On the listener ODD, each broker advertises what `oddAddress` gives for it, if anything. */
export function securedSettings(authority, oddAddress) {
  return (host, id) => {
    const at = (port) => `${host}:${port}`;
    const shared = `PLAINTEXT://${at(9092)},SASL_SSL://${at(PORTS.login)},SSL://${at(PORTS.certificate)}`;
    const module = "org.apache.kafka.common.security";
    return {
      listeners: `${shared},ODD://${at(PORTS.odd)}${id === 1 ? `,CONTROLLER://${at(9093)}` : ""}`,
      "advertised.listeners": `${shared},ODD://${oddAddress(id) ?? at(PORTS.odd)}`,
      "listener.security.protocol.map":
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,ODD:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL",
      "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
      "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": `${module}.scram.ScramLoginModule required;`,
      "listener.name.sasl_ssl.plain.sasl.jaas.config": `${module}.plain.PlainLoginModule required user_watcher='${PASSWORD}';`,
      "ssl.keystore.type": "PEM",
      "ssl.keystore.location": authority.issue(`broker${id}`, host),
      "ssl.truststore.type": "PEM",
      "ssl.truststore.location": authority.file,
      "ssl.client.auth": "required",
      "ssl.principal.mapping.rules": "RULE:^CN=(.*)$/$1/",
      "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
      "super.users": "User:ANONYMOUS",
    };
  };
}

/** Adds a SCRAM account that may only describe the given resources, such as `--topic *`. */
export function addAccount(kafka, name, resources, operations = ["Describe", "DescribeConfigs"]) {
  const secret = `SCRAM-SHA-512=[password=${PASSWORD}]`;
  const user = ["--entity-type", "users", "--entity-name", name];
  kafka.tool("ConfigCommand", "--alter", ...user, "--add-config", secret);
  const allowed = operations.flatMap((operation) => ["--operation", operation]);
  const principal = ["--allow-principal", `User:${name}`];
  kafka.tool("AclCommand", "--add", ...principal, ...allowed, ...resources.split(" "));
}

/** A broker takes in changes in order, so one that holds a new topic has the earlier accounts too. */
export async function waitUntilBrokersKnowAll(kafka) {
  const ids = kafka.tool("BrokerApiVersionsCommand").match(/(?<=\(id: )\d+/g);
  const holders = () => kafka.tool("LogDirsCommand", "--describe").split('"marker-0"').length - 1;
  kafka.createTopic("marker", ids.join(":"));
  await waitFor("every broker to hold the marker", () => holders() === ids.length);
  kafka.tool("TopicCommand", "--delete", "--topic", "marker");
  await waitFor("the marker to go", () => holders() === 0);
}
