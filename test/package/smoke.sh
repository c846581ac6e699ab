#!/usr/bin/env bash
# Tries the installed `flickmux` on any system, with no desktop. FLICKMUX_HOME names a scratch folder.
set -euxo pipefail
mkdir -p "${FLICKMUX_HOME:?}"
echo '{ "backend": "none" }' > "$FLICKMUX_HOME/gestures.json"
echo '{ "agents": [{ "id": "one", "command": "node" }, { "id": "two", "command": "node" }] }' \
  > "$FLICKMUX_HOME/agents.json"
trap 'flickmux logs; flickmux stop; flickmux autostart disable' EXIT

flickmux start
flickmux draw swipe-right
flickmux ask two '6 * 7' --timeout 60 | grep 42
flickmux autostart enable --json | grep '"enabled":true'
flickmux doctor
