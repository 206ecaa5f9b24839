import { isTopoError, TopoError } from "@topo/core";
import { runTool, type ToolOptions } from "../tool";

/** The web port is there, but topo cannot get in. `hdfs` may. */
export class NoEntry extends TopoError {
  constructor(origin: string, cause: string) {
    super("cannot-read", cause, { file: origin });
  }
}

/** Only the lines that hold a cause are quoted: the others hold the ticket and the cookie. */
function reasonIn(trace: string, status: string | undefined, host: string): string {
  const kerberos = /^\* gss_init_sec_context\(\) failed: (.*?)[\s.]*$/m.exec(trace)?.[1];
  const curl = /^curl: (.*?)[\s.]*$/m.exec(trace)?.[1];
  if (kerberos === undefined) {
    if (curl) return `curl could not log in with Kerberos: ${curl}.`;
    return `It refused the Kerberos login (HTTP ${status}). Check this machine's clock, and that the NameNode's keytab has the current key of HTTP/${host}.`;
  }
  if (/expired/i.test(kerberos)) return "Your Kerberos ticket has expired. Run kinit.";
  if (/not found in Kerberos database|Server \(.*\) unknown/.test(kerberos))
    return `Kerberos knows no service HTTP/${host}. Give the NameNode's host name as dfs.web.authentication.kerberos.principal has it.`;
  if (/No credentials were supplied|No Kerberos credentials|No such file/.test(kerberos))
    return "It asks for Kerberos, and you have no ticket. Run kinit.";
  return `The Kerberos login failed: ${kerberos}.`;
}

/** One SPNEGO exchange, with the ticket of `kinit`. It gives Hadoop's cookie for that origin. */
export async function logIn(origin: string, page: string, options: ToolOptions): Promise<string> {
  const trusted = options.env?.NODE_EXTRA_CA_CERTS;
  const args = [
    // A .curlrc or a proxy could take the exchange elsewhere, or write it to a file.
    ...["--disable", "--noproxy", "*", "--globoff"],
    // Kerberos's own errors show only in the trace.
    ...["--silent", "--show-error", "--verbose", "--dump-header", "-", "--output", "/dev/null"],
    ...(trusted ? ["--cacert", trusted] : []),
    // As Hadoop's client does. GET would run an fsck.
    ...["--negotiate", "--user", ":", "--request", "OPTIONS", `${origin}/${page}`],
  ];
  const { stdout, stderr } = await runTool("curl", args, options).catch((error) => {
    if (!isTopoError(error)) throw error;
    throw new NoEntry(origin, `It asks for Kerberos, for which topo runs curl. ${error.message}`);
  });
  const headers = stdout.split(/^(?=HTTP\/)/m).at(-1)!;
  const cookie = /^set-cookie: *(hadoop\.auth="?[^;"\r\n][^;\r\n]*)/im.exec(headers)?.[1];
  if (cookie) return cookie;
  const status = /^\S+ (\d+)/.exec(headers)?.[1];
  throw new NoEntry(origin, reasonIn(stderr, status, new URL(origin).hostname));
}
