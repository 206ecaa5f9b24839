// The cookie's life, with a stand-in for curl. A real KDC is in interop/test/secured-hdfs.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openHdfs } from "../src/index";
import { audit, confWith, FSCK, folderWith, nameNode, read } from "./hdfs-stand-ins";

/** Each login earns a new cookie, which holds the address that was asked. */
const CURL = `#!/bin/sh
echo "$*" >> calls
for url; do :; done
printf 'HTTP/1.1 401 Unauthorized\\r\\nSet-Cookie: hadoop.auth=; Path=/\\r\\n\\r\\n'
printf 'HTTP/1.1 200 OK\\r\\nSet-Cookie: hadoop.auth="u=me&at=%s/&s=secret%s"; HttpOnly\\r\\n\\r\\n' "\${url%/*}" $$`;

function withTools(tools) {
  const cwd = folderWith({ listing: FSCK, calls: "", ...tools });
  const calls = () => readFileSync(join(cwd, "calls"), "utf8").split("\n").slice(0, -1);
  return { options: { cwd, env: { PATH: cwd, USER: "me" } }, calls };
}

async function secured({ guards = /./, ...more } = {}) {
  const seen = new Set();
  const expired = new Set();
  const server = await nameNode({
    SecurityEnabled: true,
    ...more,
    before({ pathname }, response, { headers: { cookie } }) {
      if (cookie) seen.add(cookie);
      if (!guards.test(pathname) || (cookie && !expired.has(cookie))) return false;
      return response.writeHead(401, { "www-authenticate": "Negotiate" }).end();
    },
  });
  return { ...server, seen, expire: () => [...seen].map((cookie) => expired.add(cookie)) };
}

test("logs in once to each NameNode, again when the cookie runs out, and keeps them apart", async () => {
  const standby = await secured({ State: "standby", HostAndPort: "nn2:8020" });
  const active = await secured();
  const { options, calls } = withTools({ curl: CURL });
  const cluster = await openHdfs([`${active.url},${standby.url}`], options);
  const loginsTo = ({ url }) => calls().filter((call) => call.includes(`${url}/`)).length;
  await cluster.read();
  await cluster.read();
  expect([active, standby].map(loginsTo)).toEqual([1, 1]);
  active.expire();
  await Promise.all([cluster.read(), cluster.everyNameNode(), cluster.read()]);
  expect([active, standby].map(loginsTo)).toEqual([2, 1]);
  for (const { url, seen } of [active, standby])
    expect(new Set([...seen].map((cookie) => /at=(.*?)\/&/.exec(cookie)[1]))).toEqual(
      new Set([url]),
    );
  expect(calls().join()).not.toContain("secret");
});

test("logs in to an fsck that is guarded while JMX is open, and then names no user", async () => {
  const { url, requests } = await secured({ guards: /fsck/ });
  const { options, calls } = withTools({ curl: CURL });
  expect(await audit(url, options)).toMatchObject({ blocks: 12, doubts: [] });
  expect(calls()).toEqual([expect.stringMatching(/--request OPTIONS \S+\/fsck$/)]);
  expect(requests.at(-1).search).toMatch(/^\?path=(?!.*user)/);
});

test("a refused login quotes neither the ticket nor a cookie", async () => {
  const { url } = await secured();
  const curl = `#!/bin/sh
echo '> Authorization: Negotiate secret' >&2
printf 'HTTP/1.1 403 secret\\r\\nSet-Cookie: hadoop.auth=""; Path=/\\r\\n\\r\\n'`;
  const { message } = await read(url, withTools({ curl }).options).catch((error) => error);
  expect(message).toMatch(/refused the Kerberos login \(HTTP 403\)/);
  expect(message).not.toContain("secret");
});

test.each([/./, /fsck/])("with no curl, hdfs reads a cluster that guards %s", async (guards) => {
  const { address } = await secured({ guards });
  const conf = confWith({
    "fs.defaultFS": "hdfs://127.0.0.1:8020",
    "dfs.namenode.http-address": address,
  });
  const hdfs = `#!/bin/sh\ncase $1 in fsck) exec /bin/cat listing ;; esac\necho "Live datanodes (0):"`;
  const { nameNodes } = await read("hdfs", { ...withTools({ hdfs }).options, conf });
  expect(nameNodes).toMatchObject([
    { route: "tools", detour: expect.stringMatching(/Cannot run curl: it is not on the PATH/) },
  ]);
});
