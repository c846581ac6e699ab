import { type BigIntStats, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { filesOf } from "./connection.js";

export interface Mishap {
  what: string;
  /** Only a name was lost, so the open connection still reads all of the data. */
  whole: boolean;
}

/** The files that an open connection holds, to compare with what their names lead to now. */
export class HeldFiles {
  /** A checkpoint is writing to the file, so its time says nothing. */
  isBeingWritten = false;
  readonly #inodes: Map<string, bigint | undefined>;
  #writtenAt: bigint | undefined;

  constructor(private readonly file: string) {
    this.#inodes = new Map(filesOf(file).map((path) => [path, look(path)?.ino]));
    this.noteOwnWrite();
  }

  /** Any statement may move the log into the file. */
  noteOwnWrite(): void {
    const now = look(this.file);
    if (now?.ino === this.#inodes.get(this.file)) this.#writtenAt = now?.mtimeNs;
  }

  get logBytes(): number {
    return Number(look(`${this.file}-wal`)?.size ?? 0);
  }

  mishap(): Mishap | null {
    for (const path of this.#inodes.keys()) {
      const fate = this.#fateOf(path);
      if (!fate) continue;
      const whole = fate === "deleted or moved" || fate === "replaced";
      return { what: `${path} was ${fate} while in use`, whole };
    }
    return null;
  }

  /** Gives the name to a file that `write` makes. Returns the folder with any stranger that had it. */
  replace(write: (draft: string) => void): string | null {
    const folder = dirname(this.file);
    const draft = `${this.file}.new`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmSync(draft, { force: true });
    write(draft);

    let aside: string | null = null;
    for (const path of this.#inodes.keys()) {
      if (this.#fateOf(path) && look(path)?.size) {
        aside ??= mkdtempSync(join(folder, "set-aside-"));
        renameSync(path, join(aside, basename(path)));
      } else if (path !== this.file) {
        rmSync(path, { force: true });
      }
    }
    renameSync(draft, this.file);
    return aside;
  }

  #fateOf(path: string): "deleted or moved" | "replaced" | "emptied" | "written over" | null {
    const now = look(path);
    if (now?.ino !== this.#inodes.get(path)) return now ? "replaced" : "deleted or moved";
    if (path !== this.file) return null;
    if (now?.size === 0n) return "emptied";
    if (this.isBeingWritten) return null;
    // Windows may set the time of an open file long after the write.
    return process.platform !== "win32" && now?.mtimeNs !== this.#writtenAt ? "written over" : null;
  }
}

function look(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}
