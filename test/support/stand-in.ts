import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a shell script that takes a program's place, and returns its path. */
export function standIn(folder: string, name: string, script: string) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, name);
}
