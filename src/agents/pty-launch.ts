import { mkdirSync } from "node:fs";
import type { AgentDefinition } from "../config/agents.js";
import { hookCommand } from "../platform/hook-command.js";
import { mcpOffer } from "../platform/mcp-offer.js";
import type { Screen } from "../screen/screen.js";
import type { HookServer } from "./hook-server.js";
import { InputBox } from "./input-box.js";
import type { Adapter, HookCall } from "./kinds/adapter.js";
import { adapters } from "./kinds/index.js";
import type { Launch, LaunchListener, Size } from "./launch.js";
import { Pty } from "./pty.js";
import { parseStatus, statusCode, statusQuery } from "./status-sequence.js";
import { Transcript } from "./transcript.js";
import type { Signal } from "./turn-machine.js";

export interface PtyLaunchOptions {
  definition: AgentDefinition;
  folder: string;
  env: NodeJS.ProcessEnv;
  hooks: HookServer;
  screen: Screen;
  resumeId: string | null;
}

/** Time for a key to show on the screen. */
const echoMs = 300;
/** A second interrupt this soon ends Hermes, and opens a menu in the others. */
const doubleInterruptMs = 2500;
/** What the kernel keeps of one line, on Linux. */
const longestLineBytes = 4095;

/** An agent in a PTY: a coding agent through its adapter, or any other program. */
export class PtyLaunch implements Launch {
  readonly #adapter: Adapter | undefined;
  readonly #screen: Screen;
  readonly #pty: Pty;
  readonly #box = new InputBox();
  #transcript: Transcript | null = null;
  /** Our last prompt may be sitting in the input box, and the user has not touched it since. */
  #leftover = false;
  #speaksStatus = false;
  #boxShown = false;
  #hookHeard = false;
  #interruptedAt = Number.NEGATIVE_INFINITY;

  constructor(
    { definition, folder, env, hooks, screen, resumeId }: PtyLaunchOptions,
    private readonly listener: LaunchListener,
  ) {
    // Codex refuses to start in a folder that does not exist.
    if (definition.configDir) mkdirSync(definition.configDir, { recursive: true, mode: 0o700 });
    const adapter = adapters[definition.kind];
    this.#adapter = adapter;
    this.#screen = screen;
    const registration = hooks.register(
      (payload) => adapter && this.#onHook(adapter.translate(payload)),
    );
    const { args } = definition;
    const { privateFile } = registration;

    // They are passed on after the whole chunk is on the screen, where their handlers will look.
    const statuses: Signal[] = [];
    try {
      const launch = adapter?.launch({
        hookCommand,
        mcp: mcpOffer,
        resumeId,
        args,
        folder,
        privateFile,
      }) ?? {
        args,
      };
      this.#pty = new Pty({
        command: definition.command,
        args: launch.args,
        cwd: folder,
        env: {
          ...env,
          COLORTERM: "truecolor",
          ...definition.env,
          ...launch.env,
          ...registration.env,
        },
        cols: screen.terminal.cols,
        rows: screen.terminal.rows,
        onOutput: (data) => {
          screen.write(data);
          this.#transcript?.append(data);
          listener.output(data);
          for (const signal of [...statuses.splice(0), { type: "output" } as const])
            listener.signal(signal);
          this.#watchForBox();
        },
        onExit: (reason, code) => {
          registration.close();
          listener.exit(reason, code);
        },
      });
    } catch (error) {
      registration.close();
      throw error;
    }

    // This screen alone answers the program's queries, whether or not anyone is watching.
    screen.terminal.onData((answer) => this.#pty.write(answer));
    screen.terminal.parser.registerOscHandler(statusCode, (body) => {
      const status = parseStatus(body);
      if (status) statuses.push(status);
      this.#speaksStatus = true;
      if (body === "?") this.#pty.write(statusQuery);
      return true;
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get hooks(): boolean {
    return this.#adapter !== undefined;
  }

  get halfTyped(): boolean {
    return this.#box.halfTyped;
  }

  obstacle(): string | null {
    const typing = "the user has typed something there and not sent it";
    const { touchedAt, halfTyped } = this.#box;
    if (!this.#adapter) return halfTyped ? typing : null;
    if (this.#adapter.readyAtFirstHook && !this.#hookHeard) return "it is starting";
    // With no status, a dialog can open unannounced.
    if (touchedAt === null && !this.#leftover && this.#speaksStatus) return null;

    // Keys alone cannot tell: Enter may have opened a picker or added a line.
    const clearing = "clearing its input box";
    if (touchedAt !== null && performance.now() - touchedAt < echoMs)
      return this.#leftover ? clearing : typing;
    if (this.#adapter.inputIsEmpty(this.#screen)) {
      this.#box.clear();
      this.#leftover = false;
      return null;
    }
    if (!this.#leftover) return touchedAt === null ? "its input box is not showing" : typing;
    // An early interrupt puts the prompt back in the box, and the next would be glued to it.
    this.#box.touchedAt = performance.now();
    this.#pty.write(this.#adapter.clearInputKeys);
    return clearing;
  }

  submit(prompt: string): void {
    this.#transcript = new Transcript(this.#screen, prompt);
    this.#pty.write(this.#adapter ? this.#adapter.submit(prompt) : this.#plainKeys(prompt));
    this.#leftover = this.hooks;
    this.#interruptedAt = Number.NEGATIVE_INFINITY;
  }

  takePrinted(): { prompt: string; reply: string } {
    const printed = this.#transcript?.read() ?? { prompt: "", reply: "" };
    this.#transcript = null;
    return printed;
  }

  forgetPrinted(): undefined {
    this.#transcript = null;
  }

  type(data: string | Uint8Array, inDialog: boolean): void {
    const { touchedAt, halfTyped } = this.#box;
    const typed = typeof data === "string" ? data : new TextDecoder().decode(data);
    const submitted = this.#box.press(typed, performance.now());
    if (this.#box.touchedAt !== touchedAt) this.#leftover = false;
    if (inDialog && !halfTyped) this.#box.forgetText();

    // A full-screen program's keys are no prompts.
    const takesLines =
      !this.hooks && !inDialog && this.#screen.terminal.buffer.active.type === "normal";
    const began = !halfTyped && (submitted || this.#box.halfTyped);
    if (takesLines && began && !this.#transcript?.submitted)
      this.#transcript = new Transcript(this.#screen, null);
    this.#pty.write(data);
    if (typed === this.#adapter?.interruptKeys)
      this.listener.signal({ type: "escape", byUser: true });
    if (takesLines && submitted) {
      if (this.#transcript) this.#transcript.submitted = true;
      this.listener.signal({ type: "sent" });
    }
  }

  interrupt(): void {
    if (this.hooks && performance.now() - this.#interruptedAt < doubleInterruptMs) return;
    this.#interruptedAt = performance.now();
    this.#pty.write(this.#adapter?.interruptKeys ?? "\x03");
    this.listener.signal(this.hooks ? { type: "escape", byUser: false } : { type: "interrupted" });
  }

  resize(size: Size): void {
    this.#pty.resize(size);
  }

  setSuspended(suspended: boolean): void {
    this.#pty.setSuspended(suspended);
  }

  stop(): Promise<void> {
    return this.#pty.stop();
  }

  #onHook(call: HookCall): unknown {
    this.#hookHeard = true;
    if (call.signals.some(({ type }) => type === "reply")) this.#leftover = false;
    return this.listener.hook(call);
  }

  #watchForBox(): void {
    if (this.#boxShown || this.#speaksStatus || !this.#adapter?.inputIsEmpty(this.#screen)) return;
    this.#boxShown = true;
    this.listener.signal({ type: "ready" });
  }

  #plainKeys(prompt: string): string {
    if (this.#screen.terminal.modes.bracketedPasteMode) return `\x1b[200~${prompt}\x1b[201~\r`;
    const tooLong = prompt.split("\n").some((line) => Buffer.byteLength(line) > longestLineBytes);
    if (tooLong && this.#pty.collectsLines) {
      throw new Error(
        `this program's terminal would cut a line longer than ${longestLineBytes} bytes`,
      );
    }
    return `${prompt.replaceAll("\n", "\r")}\r`;
  }
}
