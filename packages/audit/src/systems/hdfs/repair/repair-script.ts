import { quoteShell } from "@topo/inventory";
import { printable } from "topo-internal";
import type { PlanFile } from "../../../plan/plan";
import type { HdfsRepairPlan, RepairStep } from "../plan/plan";

export const WRITE_AGAIN = "No command spreads these erasure-coded files. Write them again:";

/** How long to wait for the copies of one group of files. `-setrep -w` by itself may wait for ever. */
const WAIT_SECONDS = 1800;

/** Unlike fsck, `hdfs dfs` expands patterns in a path. */
const asPatterns = (paths: readonly string[]) =>
  paths.map((path) => quoteShell(path.replace(/[\\*?[\]{}]/g, "\\$&"))).join(" ");

/** A step as one command that needs nothing else. */
export function commandOf(step: RepairStep): string {
  if (step.method === "replicate") {
    return `hdfs fsck ${quoteShell(step.path)}${step.openFiles ? " -openforwrite" : ""} -replicate`;
  }
  const { files, replication, raised } = step;
  // A directory reads as 0, and `-setrep` must not go on to change every file below it.
  const isAsListed = `! hdfs dfs -stat %r "$@" | grep -qvx -e ${replication} -e ${raised}`;
  const raise = `timeout ${WAIT_SECONDS} hdfs dfs -setrep -w ${raised} "$@"`;
  return `(set -- ${asPatterns(files)}; ${isAsListed} && { ${raise}; hdfs dfs -setrep ${replication} "$@"; })`;
}

function callOf(step: RepairStep): string {
  return step.method === "replicate"
    ? `replicate ${quoteShell(step.path)}${step.openFiles ? " -openforwrite" : ""}`
    : `spread ${step.replication} ${step.raised} ${asPatterns(step.files)}`;
}

const FUNCTIONS = String.raw`#!/bin/sh
# shellcheck disable=SC2016,SC2317,SC2329 # Paths are quoted to stay text, and step and trap call the functions.
# Written by topo repair. Run it as the HDFS superuser, in a UTF-8 locale.
# It is safe to stop it and run it again: it goes on where it stopped.
#   TOPO_WAIT    seconds to wait for the copies of one group of files (default ${WAIT_SECONDS})
#   TOPO_PAUSE   seconds to rest between two steps (default 5)
#   TOPO_STATE   the directory that records its progress (default: its own path, plus .state)
: "${"$"}{TOPO_WAIT:=${WAIT_SECONDS}}" "${"$"}{TOPO_PAUSE:=5}" "${"$"}{TOPO_STATE:=$0.state}"
status=0 child='' rest=0

complain() {
  printf '%s\n' "$*" >&2
  status=1
}

# having REPLICATION FILE...: prints the files that have this replication now, quoted for the shell.
# Fails unless every file was either found or reported gone.
having() {
  wanted=$1
  shift
  # A file that is gone prints no line, so the root directory marks the end of each answer.
  for file; do set -- "$@" "$file" /; shift; done
  hdfs dfs -stat /%r/%n/ "$@" 2>&1 | LC_ALL=C awk -v wanted="$wanted" '
    BEGIN { paths = ARGC - 1; ARGC = 1; q = "\047" }
    /^\/[0-9]+\/\/$/ { asked++; next }
    /^\/[0-9]+\// {
      answered++
      if (index($0, "/" wanted "/") != 1) next
      path = ARGV[2 * asked + 1]
      gsub(q, q "\"" q "\"" q, path)
      printf "%s ", q path q
      next
    }
    /No such file or directory$/ { answered++ }
    /^stat: / { print | "cat >&2" }
    END { exit asked + answered != paths }' "$@"
}

# lower REPLICATION RAISED FILE...: a file whose replication someone has changed since is left alone.
lower() {
  usual=$1
  shift
  files=$(having "$@") || return 1
  eval "set -- $files"
  [ $# -eq 0 ] || hdfs dfs -setrep "$usual" "$@" >/dev/null
}

# Sets back the replication that this run, or a run that was killed, has raised.
restore() {
  [ -f "$TOPO_STATE/raised" ] || return 0
  eval "lower $(cat "$TOPO_STATE/raised")" && rm "$TOPO_STATE/raised" && return
  complain "The files named in $TOPO_STATE/raised still have a raised replication. Run this script again."
  exit 1
}

stop_child() {
  [ -z "$child" ] || { kill "$child"; wait "$child"; } 2>/dev/null
  child=
}

interrupted() {
  trap '' HUP INT TERM PIPE
  stop_child
  restore
  rm "$TOPO_STATE/pid"
  echo "Stopped. Run this script again to go on." >&2
  exit 1
}

# spread REPLICATION RAISED FILE...: the extra replicas go to other racks. When the replication is
# set back, the NameNode deletes the replicas that share a rack.
spread() {
  usual=$1 raised=$2
  shift 2
  files=$(having "$usual" "$@") || { complain "Could not read the replication of $1 and others."; return 1; }
  listed=$#
  eval "set -- $files"
  [ $# -eq "$listed" ] || complain "Skipped $((listed - $#)) of $listed files: they are gone, or their replication is no longer $usual."
  [ $# -gt 0 ] || return 0
  printf '%s\n' "$usual $raised $files" >"$TOPO_STATE/new" && mv "$TOPO_STATE/new" "$TOPO_STATE/raised" || exit 1
  hdfs dfs -setrep -w "$raised" "$@" >/dev/null &
  child=$! waited=0
  echo "$$ $child" >"$TOPO_STATE/pid"
  while kill -0 "$child" 2>/dev/null && [ "$waited" -lt "$TOPO_WAIT" ]; do
    sleep 1
    waited=$((waited + 1))
  done
  kill "$child" 2>/dev/null && complain "Gave up on $1 and others after $TOPO_WAIT s. Raise TOPO_WAIT, or look for full or dead DataNodes."
  wait "$child" 2>/dev/null
  copied=$? child=
  restore
  return "$copied"
}

# replicate PATH [-openforwrite]: fsck's exit status says how the blocks are, not whether it queued any.
replicate() {
  hdfs fsck "$@" -replicate 2>"$TOPO_STATE/errors" | grep 'Blocks queued for replication' && return
  cat "$TOPO_STATE/errors" >&2
  complain "fsck queued nothing for $1. It may be gone."
  return 1
}

# step NUMBER COMMAND...: runs a command, unless a run that was stopped has already done it.
step() {
  number=$1
  shift
  mark=$TOPO_STATE/done-$(printf '%s\n' "$@" | cksum | tr -dc 0-9)
  [ ! -f "$mark" ] || return 0
  sleep "$rest"
  rest=$TOPO_PAUSE
  echo "Step $number of $steps"
  if "$@"; then : >"$mark"; else status=1; fi
}

mkdir -p "$TOPO_STATE" || { complain "Set TOPO_STATE to a directory that you can write to."; exit 1; }
earlier=$(cat "$TOPO_STATE/pid" 2>/dev/null)
for pid in $earlier; do
  # In a container, a process that was killed may linger as a zombie.
  kill -0 "$pid" 2>/dev/null || continue
  grep -qs '^State:.Z' "/proc/$pid/status" && continue
  complain "Process $pid of an earlier run is still going. Stop it first. If it is another program by now, delete $TOPO_STATE/pid."
  exit 1
done
echo $$ >"$TOPO_STATE/pid" || exit 1
trap interrupted HUP INT TERM PIPE
restore
`;

const ENDING = `
rm -f "$TOPO_STATE"/done-* "$TOPO_STATE/errors" "$TOPO_STATE/pid"
rmdir "$TOPO_STATE" 2>/dev/null
exit "$status"
`;

/**
 * Even with no steps, the script restores any replication that a killed earlier run left raised.
 */
export function repairScript({ steps, rewrite }: HdfsRepairPlan): PlanFile {
  function* pieces() {
    yield `${FUNCTIONS}\nsteps=${steps.length}\n`;
    for (const [at, step] of steps.entries()) yield `step ${at + 1} ${callOf(step)}\n`;
    const notes = rewrite.length > 0 ? [WRITE_AGAIN, ...rewrite] : [];
    yield notes.map((text) => `complain ${quoteShell(printable(text))}\n`).join("") + ENDING;
  }
  return {
    name: "repair.sh",
    executable: true,
    pieces: { [Symbol.iterator]: pieces },
    get text() {
      return [...pieces()].join("");
    },
  };
}
