const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const GROUP = "(?:0|[1-9a-f][0-9a-f]{0,3})";

const IPV4_MAPPED = "0:0:0:0:0:ffff:";

// No leading zeros: some programs read `010` as eight and others as ten.
const IPV4_PATTERN = `${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}`;
const IPV6_PATTERN = `(?:${GROUP}:){7}${GROUP}`;

/** An address that is spelled as Java spells it, and so is its own key. */
export const ADDRESS_PATTERN = `${IPV4_PATTERN}|(?!${IPV4_MAPPED})${IPV6_PATTERN}`;
export const PLAIN_ADDRESS = new RegExp(`^(?:${ADDRESS_PATTERN})$`);
const EIGHT_GROUPS = new RegExp(`^${IPV6_PATTERN}$`);
/** Groups, of which the last two may be written as an IPv4 address, and a zone. */
const IPV6 = new RegExp(`^([\\da-f:]{2,39})(?:(?<=:)(${IPV4_PATTERN}))?(?:%[\\w.-]+)?$`);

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

/** All eight groups of an IPv6 address, in lower case and with no leading zeros. */
function expandIpv6(text: string): string | undefined {
  const parts = IPV6.exec(text.toLowerCase());
  if (!parts) return undefined;
  const full = withZeros(parts[2] === undefined ? parts[1]! : parts[1] + ipv4Groups(parts[2]));
  if (EIGHT_GROUPS.test(full)) return full;
  const short = full.replace(/\b0+\B/g, "");
  return !/[\da-f]{5}/.test(full) && EIGHT_GROUPS.test(short) ? short : undefined;
}

/** `::` stands for at least one group. A second `::` stays, and so makes no address. */
function withZeros(groups: string): string {
  const gap = groups.indexOf("::");
  if (gap < 0) return groups;
  const [before, after] = [groups.slice(0, gap), groups.slice(gap + 2)];
  const more = ":0".repeat(Math.max(0, 7 - countGroups(before) - countGroups(after)));
  return `${before && `${before}:`}0${more}${after && `:${after}`}`;
}

function countGroups(text: string): number {
  let count = text === "" ? 0 : 1;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) count++;
  return count;
}

function ipv4Groups(address: string): string {
  const [a = 0, b = 0, c = 0, d = 0] = addressParts(address);
  return `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
}

export function addressParts(address: string): number[] {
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
  return /^(?:\d+\.[\d.*]*$|[\da-f]*:[\da-f]*:)/i.test(text);
}
