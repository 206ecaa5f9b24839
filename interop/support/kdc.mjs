// MIT's KDC on loopback, with all its files in one folder. It looks up no name.
import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const REALM = "EXAMPLE.TEST";

const profile = (folder, listen) => `[libdefaults]
default_realm = ${REALM}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
[realms]
${REALM} = {
  kdc = ${listen}
  kdc_listen = ${listen}
  kdc_tcp_listen = ${listen}
  database_name = ${join(folder, "principals")}
  key_stash_file = ${join(folder, "stash")}
}
[logging]
kdc = FILE:${join(folder, "kdc.log")}
`;

/** `keytab` holds the keys of all `principals`. */
export async function startKdc(folder, principals) {
  const [conf, keytab] = ["krb5.conf", "all.keytab"].map((name) => join(folder, name));
  writeFileSync(conf, profile(folder, `127.88.${randomInt(256)}.${randomInt(1, 255)}:8888`));
  const PATH = `${process.env.PATH}:/usr/sbin`;
  const env = { ...process.env, PATH, KRB5_CONFIG: conf, KRB5_KDC_PROFILE: conf };
  const run = (tool, args, more = {}) =>
    execFileSync(tool, args, { env: { ...env, ...more }, stdio: "pipe" });
  run("kdb5_util", ["create", "-s", "-P", "for tests only"]);
  for (const principal of principals) {
    run("kadmin.local", ["addprinc", "-randkey", principal]);
    run("kadmin.local", ["ktadd", "-k", keytab, principal]);
  }
  const kdc = spawn("krb5kdc", ["-n"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exit = once(kdc, "exit");
  // It says "starting..." once it listens.
  await Promise.race([once(kdc.stderr, "data"), exit]);
  let caches = 0;
  return {
    conf,
    keytab,
    /** The variables of a user who has run `kinit FLAGS… PRINCIPAL`, or with no principal, who has not. */
    ticket(principal, ...flags) {
      const variables = {
        KRB5_CONFIG: conf,
        KRB5CCNAME: `FILE:${join(folder, `cache${caches++}`)}`,
      };
      if (principal) run("kinit", [...flags, "-k", "-t", keytab, principal], variables);
      return variables;
    },
    async stop() {
      kdc.kill();
      await exit;
    },
  };
}
