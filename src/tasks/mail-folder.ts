import { createHash, randomUUID } from "node:crypto";
import { existsSync, type FSWatcher, mkdirSync, renameSync, watch, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { readText } from "../config/jsonc.js";
import { nextSlice } from "../platform/slices.js";
import { toFailure } from "../protocol/errors.js";
import type { Cards } from "../store/cards.js";
import { type Mail, parseMail } from "./mail.js";

export interface Arrival {
  mail: Mail;
  /** The same text has been taken in before. */
  repeated: boolean;
}

export const humanOutbox = "outboxes/human_out.json";
/** A file that is still not JSON after this long without a change was not just half written. */
const halfWrittenMs = 5000;
const quietMs = 30;
const boxes = ["inboxes", "outboxes"];

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

/** The shared folder: takes in the files that others write, and writes ours whole. */
export class MailFolder {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #timers = new Map<string, NodeJS.Timeout>();

  /** If `onMail` throws, the file is set aside with that reason. */
  constructor(
    readonly folder: string,
    private readonly cards: Cards,
    private readonly onMail: (arrival: Arrival) => void,
  ) {
    for (const part of [...boxes, "archive/rejected"]) {
      mkdirSync(join(folder, part), { recursive: true, mode: 0o700 });
    }
    // A watcher stays with a folder that was replaced, and not with its name.
    this.#watch(folder, (name, type) => {
      if (type === "rename" && boxes.includes(name)) this.#watchBox(name);
    });
    for (const box of boxes) this.#watchBox(box);
  }

  /** Whatever the file held before goes to the archive. */
  write(path: string, card: object): void {
    const file = join(this.folder, path);
    const text = `${JSON.stringify(card, null, 2)}\n`;
    this.cards.noteMail(hashOf(text), "out");
    this.clear(path);
    writeFileSync(`${file}.tmp`, text);
    renameSync(`${file}.tmp`, file);
  }

  clear(path: string): void {
    const file = join(this.folder, path);
    // Somebody else's card, not yet taken in, must not be archived unread.
    this.#take(file, false);
    if (existsSync(file)) this.#archive(file);
  }

  close(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#timers.clear();
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watchBox(part: string): void {
    const box = join(this.folder, part);
    const lookAt = (name: string): void => this.#lookAt(join(box, name), quietMs);
    this.#watch(box, lookAt);
    // If it cannot be read, its watcher has said so.
    readdir(box).then(
      (names) => this.#watchers.has(box) && names.map(lookAt),
      () => {},
    );
  }

  /** Not with chokidar, which reads the whole folder at each change, and drops a quick second one. */
  #watch(folder: string, onChange: (name: string, type: string) => void): void {
    const complain = (error: unknown): void => console.error(`Cannot watch ${folder}: ${error}`);
    this.#watchers.get(folder)?.close();
    try {
      const watcher = watch(folder, (type, name) => onChange(name ?? "", type));
      this.#watchers.set(folder, watcher.on("error", complain));
    } catch (error) {
      complain(error);
    }
  }

  #lookAt(file: string, afterMs: number): void {
    if (!/^[^.].*\.json$/i.test(basename(file))) return;
    clearTimeout(this.#timers.get(file));
    const look = async (): Promise<void> => {
      // Many files may have come at once, as they do at a start.
      await nextSlice();
      if (this.#timers.get(file) !== timer) return;
      this.#timers.delete(file);
      try {
        this.#take(file, afterMs === halfWrittenMs);
      } catch (error) {
        console.error(`The mailbox cannot deal with ${file}: ${toFailure(error).message}`);
      }
    };
    const timer = setTimeout(look, afterMs);
    this.#timers.set(file, timer);
  }

  #take(file: string, lastChance: boolean): void {
    let place = file;
    try {
      const text = file === join(this.folder, humanOutbox) ? null : readText(file);
      if (text === null) return;
      const known = this.cards.mailDirection(hashOf(text));
      // An agent may empty its inbox to show that it has read it.
      if (known === "out" || text.trim() === "") return;
      const mail = parseMail(text);
      if (!mail && !lastChance) {
        this.#lookAt(file, halfWrittenMs);
        return;
      }
      if (!mail) throw new Error("it is not valid JSON");

      // Moved before it is acted on, so that not even a crash has it acted on twice.
      place = this.#archive(file);
      this.cards.noteMail(hashOf(text), "in");
      const owner = basename(file).replace(/(_out)?\.json$/i, "");
      const implied =
        basename(dirname(file)) === "inboxes"
          ? { to: mail.to ?? owner }
          : { from: mail.from ?? owner };
      this.onMail({ mail: { ...mail, ...implied }, repeated: known === "in" });
    } catch (error) {
      const aside = this.#archive(place, "archive/rejected", basename(file));
      writeFileSync(`${aside}.reason.txt`, `${toFailure(error).message}\n`);
      console.error(`A card was set aside. The reason is in ${aside}.reason.txt`);
    }
  }

  #archive(file: string, part = "archive", name: string = basename(file)): string {
    const stamp = new Date().toISOString().replace(/[:.]/g, "-");
    const archived = join(this.folder, part, `${stamp}-${randomUUID().slice(0, 4)}-${name}`);
    renameSync(file, archived);
    return archived;
  }
}
