#!/usr/bin/env bash
# Checks the format of all C++, and runs clang-tidy on every file that this machine compiles.
set -euo pipefail
cd "$(dirname "$0")/.."

find native \( -name '*.cpp' -o -name '*.h' \) -print0 | xargs -0 clang-format --dry-run --Werror
node -p 'require("./build/compile_commands.json").map(({ file }) => file).join("\n")' | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p build --config-file=native/.clang-tidy \
    2> >(grep -v 'warnings generated' >&2)
