import type { Inventory } from "../hosts/types";
import { quoteShell } from "../syntax/text";
import { type Entry, lookupFunction } from "./lookup-function";
import { networkFunctions } from "./network-function";

/** The second line of every script, by which one is told from a hand-written file. */
export const GENERATED_MARK =
  "# Written by topo script. Edit the table and run it again; edits here are lost.";

/** What an address is made of. Both the generator and the script sort keys by this. */
const ADDRESS_CHARACTERS = "0-9a-f.:";
const LIKE_AN_ADDRESS = new RegExp(`^[${ADDRESS_CHARACTERS}]*$`);

/**
 * The script runs under the NameNode's write lock, so it starts no other process for a known host.
 * A shell parses only as far as it runs, so a call with addresses never pays for the names.
 */
export function scriptText(entries: readonly Entry[], { networks, fallback }: Inventory): string {
  const addresses = entries.filter(([key]) => LIKE_AN_ADDRESS.test(key));
  const names = entries.filter(([key]) => !LIKE_AN_ADDRESS.test(key));
  return `#!/bin/sh
${GENERATED_MARK}
# Prints a location for each address or host name, for net.topology.script.file.name.
set -f
trap 'exit 0' EXIT # Hadoop drops the answers of a run that fails.
LC_ALL=C
fallback=${quoteShell(fallback)}
tab='\t'
newline='
'

# search KEY PREFIX ROWS: each row is a location and the ends of its keys, between tabs.
search() {
  case $1 in "$2"*) end=$tab\${1#"$2"}$tab ;; *) return 1 ;; esac
  IFS=$newline
  for row in $3; do
    case $row in *"$end"*) location=\${row%%"$tab"*}; return 0 ;; esac
  done
  return 1
}

answer() {
  answers= unknown=
  for host do
    case $host in
      *[!${ADDRESS_CHARACTERS}]*) by_other "$host" ;;
      *) by_address "$host" || by_network "$host" ;;
    esac || location=$fallback unknown="$unknown $host"
    answers=$answers$location$newline
  done
  printf %s "$answers"
  # In the background, so that a stuck system log cannot hold up the NameNode.
  if [ -n "$unknown" ]; then
    logger -t topo "not in the topology table, given $fallback:$unknown" </dev/null >/dev/null 2>&1 &
  fi
  exit
}

${lookupFunction("by_address", addresses)}

${networkFunctions(networks)}

IFS=:
case "$*" in *[!${ADDRESS_CHARACTERS}]*) ;; *) answer "$@" ;; esac

${lookupFunction("by_name", names)}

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
