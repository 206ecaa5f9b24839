const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const GROUP = "(?:0|[1-9a-f][0-9a-f]{0,3})";

const IPV4_MAPPED = "0:0:0:0:0:ffff:";

// No leading zeros: some programs read `010` as eight and others as ten.
const IPV4_PATTERN = `${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}`;

/** An address that is spelled as Java spells it, and so is its own key. */
export const ADDRESS_PATTERN = `(?:${IPV4_PATTERN}|(?!${IPV4_MAPPED})(?:${GROUP}:){7}${GROUP})`;
export const PLAIN_ADDRESS = new RegExp(`^${ADDRESS_PATTERN}$`);

/**
 * An address as Java spells it, which is how Hadoop passes it on: `2001:db8:0:0:0:0:0:1`, and an
 * IPv4-mapped address as IPv4. A zone is dropped. Undefined when the text is no address.
 */
export function javaAddress(text: string): string | undefined {
  if (PLAIN_ADDRESS.test(text)) return text;
  const full = text.includes(":") ? expandIpv6(text) : undefined;
  if (!full?.startsWith(IPV4_MAPPED)) return full;
  const [high = 0, low = 0] = addressParts(full).slice(6);
  return [high >> 8, high & 255, low >> 8, low & 255].join(".");
}

// The platform's URL parser validates IPv6 and gives its one short form.
function expandIpv6(text: string): string | undefined {
  const bare = /^([\da-f:.]{2,45})(?:%[\w.-]+)?$/i.exec(text)?.[1];
  if (bare === undefined || !URL.canParse(`http://[${bare}]`)) return undefined;
  const short = new URL(`http://[${bare}]`).hostname.slice(1, -1);
  const missing = 8 - (short.match(/[^:]+/g)?.length ?? 0);
  return short.replace("::", `${":0".repeat(missing)}:`).replace(/^:|:$/g, "");
}

function addressParts(address: string): number[] {
  return address.includes(":")
    ? address.split(":").map((group) => Number.parseInt(group, 16))
    : address.split(".").map(Number);
}

/** The first address of the network that holds an address; both as Java spells them. */
export function networkAddress(address: string, prefixLength: number): string {
  const [width, radix, separator] = address.includes(":") ? [16, 16, ":"] : [8, 10, "."];
  const masked = addressParts(address).map((part, index) => {
    const dropped = Math.min(width, Math.max(0, (index + 1) * width - prefixLength));
    return ((part >> dropped) << dropped).toString(radix);
  });
  return masked.join(separator);
}

export function addressBits(address: string): number {
  return address.includes(":") ? 128 : 32;
}

/** True for text that was meant as an address, valid or not: `192.0.33`, `192.0.2.*`, `fe80:::1`. */
export function resemblesAddress(text: string): boolean {
  return /^\d+\.[\d.*]*$/.test(text) || /^[\da-f]*:[\da-f]*:/i.test(text);
}
