import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { systemProgram } from "./programs.js";

/** A folder that no other user can enter, for an instance's sockets and secrets. */
export function privateFolderOf(stateDir: string): string {
  return process.platform === "win32" ? join(stateDir, "service.private") : underTmp(stateDir);
}

/** With `inUse`, a host may have files in the one that is there. */
export function createPrivateFolder(stateDir: string, inUse: boolean): string {
  const folder = privateFolderOf(stateDir);
  if (process.platform === "win32" && !inUse) removePrivateFolder(folder);
  renewPrivateFolder(folder);
  return folder;
}

/** Makes it again if it has gone. Throws if what is there now is not private. */
export function renewPrivateFolder(folder: string): void {
  if (process.platform === "win32") {
    if (!existsSync(folder)) withAccessList(folder);
    return;
  }
  if (!lstatSync(folder, { throwIfNoEntry: false }))
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Whoever can reach the sockets has a shell as this user.
  if (!isPrivate(folder)) {
    throw new Error(`${folder} is not a private folder of this user. Remove it and start again.`);
  }
}

export function removePrivateFolder(folder: string): void {
  if (process.platform === "win32" || isPrivate(folder))
    rmSync(folder, { recursive: true, force: true });
}

function isPrivate(folder: string): boolean {
  const stat = lstatSync(folder, { throwIfNoEntry: false });
  return (
    stat?.isDirectory() === true && stat.uid === process.getuid?.() && (stat.mode & 0o077) === 0
  );
}

/**
 * A socket path has room for only about 100 bytes, and XDG_RUNTIME_DIR vanishes at logout. The name
 * is the same at every start, so plain subscribers reconnect by themselves.
 */
function underTmp(stateDir: string): string {
  const uid = process.getuid?.();
  const instance = createHash("sha256").update(realpathSync(stateDir)).digest("hex").slice(0, 12);
  return `/tmp/flickmux-${uid}-${instance}`;
}

/** Windows ignores a file's mode, and every user can read a folder such as C:\flickmux. */
function withAccessList(folder: string): void {
  mkdirSync(folder);
  // Full control for the owner alone, handed down to the files inside.
  const rights = ["/inheritance:r", "/grant:r", "*S-1-3-4:(OI)(CI)F"];
  execFileSync(systemProgram("icacls.exe"), [folder, ...rights], {
    stdio: "pipe",
    windowsHide: true,
  });
}
