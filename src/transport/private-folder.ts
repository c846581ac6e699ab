import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { systemProgram } from "../platform/programs.js";

/** Makes a folder that no other user can enter, for an instance's sockets and secrets. */
export function createPrivateFolder(stateDir: string): string {
  return process.platform === "win32" ? withAccessList(stateDir) : underTmp(stateDir);
}

/**
 * A socket path has room for only about 100 bytes, and XDG_RUNTIME_DIR vanishes at logout. The name
 * is the same at every start, so plain subscribers reconnect by themselves.
 */
function underTmp(stateDir: string): string {
  const uid = process.getuid?.();
  const instance = createHash("sha256").update(realpathSync(stateDir)).digest("hex").slice(0, 12);
  const folder = `/tmp/flickmux-${uid}-${instance}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  // Whoever can reach the sockets has a shell as this user.
  const stat = lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== uid || (stat.mode & 0o077) !== 0) {
    throw new Error(`${folder} is not a private folder of this user. Remove it and start again.`);
  }
  return folder;
}

/** Windows ignores a file's mode, and every user can read a folder such as C:\flickmux. */
function withAccessList(stateDir: string): string {
  const folder = join(stateDir, "service.private");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  // Full control for the owner alone, handed down to the files inside.
  const rights = ["/inheritance:r", "/grant:r", "*S-1-3-4:(OI)(CI)F"];
  execFileSync(systemProgram("icacls.exe"), [folder, ...rights], {
    stdio: "pipe",
    windowsHide: true,
  });
  return folder;
}
