// Debian's dnsmasq on loopback. It has no upstream server, so it refuses names outside its zones.
import { spawn } from "node:child_process";
import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:net";
import { waitFor } from "./hdfs-cluster.mjs";

const DNSMASQ = "/usr/sbin/dnsmasq";
const ZONES = ["test", "2.0.192.in-addr.arpa", "8.b.d.0.1.0.0.2.ip6.arpa"];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Serves records given as dnsmasq's options, such as `host-record=dn1.test,192.0.2.1`. */
export async function startDnsmasq(records) {
  const port = await freePort();
  const options = [
    ...["keep-in-foreground", "conf-file=/dev/null", "pid-file=", "log-facility=/dev/null"],
    ...[`port=${port}`, "listen-address=127.0.0.1", "bind-interfaces", "no-resolv", "no-hosts"],
    ...ZONES.map((zone) => `local=/${zone}/`),
    ...["txt-record=ready.test,yes", ...records],
  ];
  const child = spawn(
    DNSMASQ,
    options.map((option) => `--${option}`),
    { stdio: ["ignore", 2, 2] },
  );
  const exit = once(child, "exit");
  const server = `127.0.0.1:${port}`;
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([server]);
  await waitFor("dnsmasq to answer", () => {
    if (child.exitCode !== null) throw new Error(`dnsmasq ended with status ${child.exitCode}`);
    return resolver.resolveTxt("ready.test").catch(() => false);
  });
  async function stop() {
    child.kill();
    await exit;
  }
  return { server, stop };
}
