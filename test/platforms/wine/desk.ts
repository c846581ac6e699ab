import { afterAll, beforeAll } from "vitest";
import { Mouse } from "../../../bench/desktop/mouse.js";
import { Tool } from "../../../bench/desktop/tool.js";
import { Queue, type Remote } from "../remote.js";
import { WineSession } from "./session.js";

/** Virtual-key codes. The modifiers are the left-hand ones. */
const VK = { escape: 0x1b, ctrl: 0xa2, alt: 0xa4, shift: 0xa0, capsLock: 0x14 };

export const toHex = (text: string) => Buffer.from(`${text}\0`, "utf16le").toString("hex");
export const fromHex = (hex = "") => Buffer.from(hex, "hex").toString("utf16le").split("\0")[0];

/** The test's end of desk.cpp. */
export class Desk {
  readonly mouse: Mouse;
  readonly #tool: Tool;
  #buttons = new Queue();
  #typed: string[][] = [];
  #answer: string[] = [];

  constructor(session: WineSession) {
    this.#tool = new Tool("Wine", (words) => this.#receive(words), session.spawnDesk());
    this.mouse = new Mouse(this.#tool, "mouse");
  }

  send = (command: string) => this.#tool.send(command);
  key = (key: keyof typeof VK, down: boolean) => this.send(`key ${VK[key]} ${Number(down)}`);
  take = (count?: number) => this.#buttons.take(count);

  ask = async (question: string) => {
    await this.send(question);
    return this.#answer;
  };

  /** The `key`, `char` or `pasted` lines so far, without that word. */
  typed = async (kind: string) => {
    await this.send("sync");
    return this.#typed.filter(([first]) => first === kind).map((words) => words.slice(1));
  };

  /** Leaves one window, which covers all that the tests touch but is not full-screen. */
  async reset() {
    await this.send("reset");
    await this.send("app main 0 0 1000 750");
    this.#buttons = new Queue();
    this.#typed = [];
  }

  #receive(words: string[]) {
    const [type, detail, x, y] = words;
    if (type === "answer") this.#answer = words.slice(1);
    else if (["key", "char", "pasted"].includes(type)) this.#typed.push(words);
    else this.#buttons.push({ type, detail: Number(detail), x: Number(x), y: Number(y) });
  }
}

/** Runs one session for the tests of this scope. Each calls the result, to find the desk tidy. */
export function useWine(options = async () => ({})) {
  let session: WineSession;
  let desk: Desk;
  let stage: Remote;
  beforeAll(async () => {
    session = new WineSession(await options());
    desk = new Desk(session);
    await desk.send("sync");
  }, 180_000);
  afterAll(() => session?.stop());
  return async () => {
    stage ??= await session.openStage();
    await desk.reset();
    // Wine, unlike Windows, lets other input come between the events of a replay, and misplace a
    // press. So a test goes on only once the replay is over, which any order to the hook waits for.
    async function take(count?: number) {
      const events = await desk.take(count);
      if (count) await stage.call("setFrontEndFocused", false);
      return events;
    }
    return { ...desk, take, stage, session };
  };
}
