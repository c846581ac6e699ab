import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { ChatReport } from "../agents/drivers/chat/settings.js";
import { oneAtATime } from "../platform/one-at-a-time.js";
import { limits } from "../protocol/limits.js";
import { statusCode } from "../screen/status-sequence.js";

/** The host soon puts back a socket that was deleted. */
const tries = 20;
const retryMs = 100;

export interface HookAnswer {
  value: unknown;
  /** The service kept it waiting for the user. */
  wasHeld: boolean;
}

/** Tells the service of turns, by the hook socket and OSC 7501. Whatever has happened to it, the agent goes on. */
export class Reporter {
  readonly #inOrder = oneAtATime();

  /** `write` puts its text behind all that is to be drawn. */
  constructor(private readonly write: (data: string) => void) {}

  status(state: "idle" | "working" | "blocked" | "done" | "error", message = ""): void {
    const msg = Buffer.from(message.slice(0, limits.gistChars)).toString("base64");
    this.write(`\x1b]${statusCode};state=${state}${msg && `:msg=${msg}`}\x1b\\`);
  }

  /** Reports arrive in order. */
  tell(report: ChatReport): Promise<HookAnswer> {
    return this.#inOrder(() => call(report));
  }

  /** For one whose answer may take days, and which later ones do not wait for. */
  async ask(report: ChatReport, signal: AbortSignal): Promise<HookAnswer> {
    await this.#inOrder(async () => {});
    return call(report, signal);
  }
}

async function call(report: ChatReport, signal?: AbortSignal): Promise<HookAnswer> {
  const { FLICKMUX_HOOK_SOCKET: path = "", FLICKMUX_HOOK_TOKEN: token } = process.env;
  const line = `${JSON.stringify({ token, payload: JSON.stringify(report) })}\n`;
  for (let left = tries; left > 0 && !signal?.aborted; left--) {
    try {
      const socket = connect({ path, signal });
      socket.write(line);
      const answer = await text(socket);
      return { value: JSON.parse(answer.trim() || "null"), wasHeld: answer.startsWith("\n") };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") break;
      await delay(retryMs);
    }
  }
  return { value: null, wasHeld: false };
}
