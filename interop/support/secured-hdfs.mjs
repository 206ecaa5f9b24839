// A real HDFS as sites run it: Kerberos on every port, HTTPS only, and block tokens.
// Its host names are loopback addresses, so that nothing needs a resolver.
import { execFileSync } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { startJvm } from "./hdfs/jvm.mjs";
import { addressOf, rackSettings, save } from "./hdfs/racks.mjs";
import { clusterSettings, dataNodeSettings, writeSettings } from "./hdfs/settings.mjs";
import { waitFor } from "./hdfs-cluster.mjs";
import { REALM, startKdc } from "./kdc.mjs";

const PASSWORD = "for-tests-only";

/** One self-signed certificate for `addresses`, in Hadoop's stores and as PEM. */
function writeCertificate(folder, confFolder, addresses) {
  const [store, pem] = ["store.p12", "ca.pem"].map((name) => join(folder, name));
  const keytool = (...args) =>
    execFileSync("keytool", [...args, "-keystore", store, "-storepass", PASSWORD], {
      stdio: "pipe",
    });
  const names = `san=${addresses.map((address) => `ip:${address}`)}`;
  keytool("-genkeypair", "-keyalg", "EC", "-dname", `CN=${addresses[0]}`, "-ext", names);
  keytool("-exportcert", "-rfc", "-file", pem);
  const settings = ["server.keystore", "server.truststore", "client.truststore"].flatMap((kind) => [
    [`ssl.${kind}.location`, store],
    [`ssl.${kind}.password`, PASSWORD],
    [`ssl.${kind}.type`, "pkcs12"],
  ]);
  writeSettings(confFolder, Object.fromEntries(settings));
  for (const side of ["server", "client"])
    copyFileSync(join(confFolder, "core-site.xml"), join(confFolder, `ssl-${side}.xml`));
  return pem;
}

function securitySettings(address, keytab, secretFile) {
  const [own, web] = ["hdfs", "HTTP"].map((service) => `${service}/${address}@${REALM}`);
  return {
    "hadoop.security.authentication": "kerberos",
    "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
    "hadoop.http.authentication.type": "kerberos",
    "hadoop.http.authentication.kerberos.principal": web,
    "hadoop.http.authentication.kerberos.keytab": keytab,
    "hadoop.http.authentication.signature.secret.file": secretFile,
    "dfs.http.policy": "HTTPS_ONLY",
    "dfs.namenode.https-address": `${address}:9871`,
    "dfs.block.access.token.enable": true,
    // With it, DataNodes need no privileged ports.
    "dfs.data.transfer.protection": "authentication",
    "dfs.namenode.kerberos.principal": own,
    "dfs.namenode.keytab.file": keytab,
    "dfs.datanode.kerberos.principal": own,
    "dfs.datanode.keytab.file": keytab,
    "dfs.web.authentication.kerberos.principal": web,
    "dfs.web.authentication.kerberos.keytab": keytab,
  };
}

/** `hosts` are as for `startOnRacks`. The user `hdfs` is the superuser, and `alice` is not. */
export async function startSecuredHdfs(hosts, settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "topo-secured-"));
  const [confFolder, binFolder] = ["conf", "bin"].map((name) => join(folder, name));
  const network = `127.${randomInt(1, 255)}.${randomInt(256)}`;
  /** The certificate has both, while Kerberos knows only the first. */
  const [address, alias] = [`${network}.1`, `${network}.2`];
  const kdc = await startKdc(folder, [`hdfs/${address}`, `HTTP/${address}`, "hdfs", "alice"]);
  let jvm;
  async function stop() {
    await Promise.all([jvm?.stop(), kdc.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }
  /** As the superuser. */
  const run = (...args) => jvm.send("run", { args });
  try {
    const certificate = writeCertificate(folder, confFolder, [address, alias]);
    const excludeFile = save({ folder }, "exclude", "");
    writeSettings(confFolder, {
      ...clusterSettings(folder, address),
      ...rackSettings({ folder }),
      ...securitySettings(address, kdc.keytab, save({ folder }, "secret", randomUUID())),
      "dfs.hosts.exclude": excludeFile,
      ...settings,
    });
    const nodes = hosts.map((host) => ({
      address: addressOf(host),
      name: `dn${host}.test`,
      port: 0,
    }));
    const hostsFile = join(folder, "hosts");
    const rows = nodes.map((node) => `${node.address} ${node.name}\n`);
    writeFileSync(hostsFile, `127.0.0.1 localhost ${hostname()}\n${rows.join("")}`);
    const javaFlags = [`-Djava.security.krb5.conf=${kdc.conf}`];
    const logFile = join(folder, "hadoop.log");
    jvm = await startJvm({ folder, confFolder, binFolder, hostsFile, logFile, javaFlags });
    await jvm.send("startNameNode");
    for (const node of nodes) {
      const own = {
        ...dataNodeSettings(folder, node),
        "dfs.datanode.https.address": `${node.address}:0`,
      };
      await jvm.send("startDataNode", { address: node.address, settings: own });
    }
    await waitFor("the DataNodes to report", async () => {
      const { stdout } = await run("dfsadmin", "-report");
      return stdout.match(/^Last Block Report: (?!Never)/gm)?.length === nodes.length;
    });
    return {
      ...{ folder, confFolder, excludeFile, address, alias, kdc, run, stop },
      url: `https://${address}:9871`,
      writeFile: (path, options = {}) =>
        jvm.send("writeFile", { file: { path, bytes: 1024, ...options } }),
      /** The environment of someone who trusts the certificate, and has run `kinit`: see `ticket`. */
      envOf: (principal, ...flags) => ({
        ...process.env,
        ...kdc.ticket(principal, ...flags),
        PATH: [binFolder, process.env.PATH].join(delimiter),
        HADOOP_CONF_DIR: confFolder,
        NODE_EXTRA_CA_CERTS: certificate,
        // So that `hdfs` logs in as that user.
        OWN_JVM: "yes",
      }),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
