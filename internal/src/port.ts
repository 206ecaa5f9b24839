// Eight whole groups can take a port without brackets, as Hadoop prints them; `::1:20` cannot.
const WITH_PORT = /^(?:\[([^\]]*)\](?::(\d{1,5}))?|([^:]*|(?:[^:]+:){7}[^:]+):(\d{1,5}))$/;

/** Takes `dn1:9866` or `[2001:db8::1]:9866` apart. Text with no port is all host. */
export function splitPort(text: string): { host: string; port: number | undefined } {
  const parts = text.includes(":") ? WITH_PORT.exec(text) : null;
  const port = parts?.[2] ?? parts?.[4];
  return {
    host: parts?.[1] ?? parts?.[3] ?? text,
    port: port === undefined ? undefined : Number(port),
  };
}

/** `host:port`, with an IPv6 address in brackets. */
export function withPort(host: string, port: number | undefined): string {
  if (port === undefined) return host;
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
