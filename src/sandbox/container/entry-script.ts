import { manifest } from "../../platform/installation.js";
import { carrier } from "./variables.js";

/** Where the container has this machine's Node, and the relays' sockets. */
export const nodeInside = "/.flickmux/node";
export const relaysInside = "/.flickmux/relays";

/** What the script is told, in variables named `FLICKMUX_ENTRY_…`. An empty one asks for nothing. */
export interface Entry {
  IMAGE: string;
  /** The carried variables. */
  NAMES: string;
  /** In bytes. */
  MEMORY: string;
  /** In thousandths. */
  CPUS: string;
  NEEDS_HOOK: string;
  NEEDS_NODE: string;
  /** The relays' program, and its argument. */
  RELAY: string;
  RELAYS: string;
}

const oldestNode = manifest.engines.node.replace(">=", "");

/**
 * The first thing that runs in a container. It checks from inside what an engine would pass over in
 * silence, and then becomes the program. It needs only a POSIX shell.
 */
export const entryScript: string = String.raw`
fail() { printf 'flickmux: %s\n' "$1" >&2; exit 125; }
unlimited() { fail "The engine did not apply \"$1\", so nothing was run. It needs cgroups, and version 2 if it is rootless. Turn those on, or take \"$1\" out."; }
check() (
  image=$FLICKMUX_ENTRY_IMAGE cgroup=/sys/fs/cgroup
  if [ "$FLICKMUX_ENTRY_MEMORY" ]; then
    { read -r most <$cgroup/memory.max || read -r most <$cgroup/memory/memory.limit_in_bytes
      [ "$most" -le "$FLICKMUX_ENTRY_MEMORY" ]; } 2>/dev/null || unlimited memory
  fi
  if [ "$FLICKMUX_ENTRY_CPUS" ]; then
    { read -r quota period <$cgroup/cpu.max ||
        { read -r quota <$cgroup/cpu/cpu.cfs_quota_us; read -r period <$cgroup/cpu/cpu.cfs_period_us; }
      [ "$quota" -gt 0 ] && [ $((quota * 1000 / period)) -le "$FLICKMUX_ENTRY_CPUS" ]; } 2>/dev/null || unlimited cpus
  fi
  if [ "$FLICKMUX_ENTRY_NEEDS_HOOK" ]; then
    unset FLICKMUX_HOOK_SOCKET
    "$FLICKMUX_HOOK_PROGRAM" </dev/null >/dev/null ||
      fail "$image cannot run flickmux's hook program, which tells of this agent's turns. Use an image with libstdc++ and a glibc as new as this machine's."
  fi
  if [ "$FLICKMUX_ENTRY_NEEDS_NODE" ] && [ ! "$FLICKMUX_NODE" ]; then
    fail "$image has no Node, and cannot run this machine's. Use an image with Node ${oldestNode} or later."
  fi
  command -v -- "$1" >/dev/null || fail "command not found in $image: $1"
  if [ "$FLICKMUX_ENTRY_RELAYS" ]; then
    { "$FLICKMUX_NODE" "$FLICKMUX_ENTRY_RELAY" ${relaysInside} "$FLICKMUX_ENTRY_RELAYS" </dev/null & } | read -r listening ||
      fail "The way out to the model could not be opened in $image."
  fi
)
for __name in $FLICKMUX_ENTRY_NAMES; do
  eval "export $__name=\"${"\\$"}${carrier}$__name\"; unset ${carrier}$__name"
done
if [ -e ${nodeInside} ]; then
  for __name in ${nodeInside} "$(command -v node)"; do
    "$__name" --version >/dev/null 2>&1 && export FLICKMUX_NODE="$__name" && break
  done
fi
[ "$1" != ${nodeInside} ] || { shift; set -- "$FLICKMUX_NODE" "$@"; }
check "$1" || exit
for __name in IMAGE NAMES MEMORY CPUS NEEDS_HOOK NEEDS_NODE RELAY RELAYS; do unset "FLICKMUX_ENTRY_$__name"; done
exec "$@"
`;
