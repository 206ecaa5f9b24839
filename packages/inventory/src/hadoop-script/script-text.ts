import { remembered } from "topo-internal";
import type { Inventory } from "../hosts/types";
import { GENERATED_MARK } from "../hosts-file/types";
import { quoteShell } from "../syntax/text";
import { lookupFunction } from "./lookup-function";
import { networkFunctions } from "./network-function";
import { type FoundAddresses, spellingsOf } from "./spellings";

/** What an address is made of. Both the generator and the script sort keys by this. */
const ADDRESS_CHARACTERS = "0-9a-f.:";
const LIKE_AN_ADDRESS = new RegExp(`^[${ADDRESS_CHARACTERS}]*$`);

/**
 * The script runs under the NameNode's write lock, so it starts no other process for a known host.
 * Its time goes into parsing its own text. So a key stands beside a short code for its location, and
 * the names come last: a shell parses only as far as it runs, and a NameNode asks by address.
 */
export function scriptText(
  { hosts, networks, fallback }: Inventory,
  found: FoundAddresses,
  locate: Inventory["locate"],
): string {
  const addresses: string[] = [];
  const names: string[] = [];
  for (const host of hosts) {
    for (const key of spellingsOf(host, found)) {
      (LIKE_AN_ADDRESS.test(key) ? addresses : names).push(key);
    }
  }
  const codes = new Map<string | undefined, string>();
  for (const rows of [hosts, networks]) {
    for (const { location } of rows) remembered(codes, location, () => codes.size.toString(36));
  }
  const codeAt = (key: string) => codes.get(locate(key));
  return `#!/bin/sh
${GENERATED_MARK}
# Prints a location for each address or host name, for net.topology.script.file.name.
# shellcheck disable=SC2016 # Names and racks are quoted so that they stay text.
set -f
trap 'exit 0' EXIT # Hadoop drops the answers of a run that fails.
LC_ALL=C
fallback=${quoteShell(fallback)}
tab='\t'
newline='
'

# search KEY PREFIX ROWS: each row is a location's code, then the ends of its keys with a tab before each.
search() {
  case $1 in "$2"*) end=$tab\${1#"$2"}$tab ;; *) return 1 ;; esac
  IFS=$newline
  for row in $3; do
    case $row$tab in *"$end"*) found=\${row%%"$tab"*}; return 0 ;; esac
  done
  return 1
}

answer() {
  answers='' unknown=''
  for host do
    case $host in
      *[!${ADDRESS_CHARACTERS}]*) by_other "$host" ;;
      *) by_address "$host" || by_network "$host" ;;
    esac && eval "found=\\$_$found" || found=$fallback unknown="$unknown $host"
    answers=$answers$found$newline
  done
  printf %s "$answers"
  # In the background, so that a stuck system log cannot hold up the NameNode.
  if [ -n "$unknown" ]; then
    logger -t topo "not in the topology table, given $fallback:$unknown" </dev/null >/dev/null 2>&1 &
  fi
  exit
}

${[...codes].map(([location, code]) => `_${code}=${quoteShell(location!)}`).join(" ")}

${lookupFunction("by_address", addresses, codeAt)}

${networkFunctions(networks, (location) => codes.get(location))}

IFS=:
case "$*" in *[!${ADDRESS_CHARACTERS}]*) ;; *) answer "$@" ;; esac

${lookupFunction("by_name", names, codeAt)}

by_other() {
  case $1 in
    *"$tab"* | *"$newline"*) false ;;
    *:*:*%*) by_name "$1" || by_address "\${1%\\%*}" || by_network "\${1%\\%*}" ;; # An IPv6 zone.
    *) by_name "$1" ;;
  esac
}

answer "$@"
`;
}
