import { mkdirSync } from "node:fs";
import type { AgentDefinition } from "../config/agents.js";
import type { Screen } from "../screen/screen.js";
import { type HookServer, hookCommand } from "./hook-server.js";
import { InputBox } from "./input-box.js";
import type { Adapter } from "./kinds/adapter.js";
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

  constructor(
    { definition, folder, env, hooks, screen, resumeId }: PtyLaunchOptions,
    private readonly listener: LaunchListener,
  ) {
    // Codex refuses to start in a folder that does not exist.
    if (definition.configDir) mkdirSync(definition.configDir, { recursive: true, mode: 0o700 });
    const adapter = adapters[definition.kind];
    this.#adapter = adapter;
    this.#screen = screen;
    const launch = adapter?.launch({ hookCommand, resumeId, args: definition.args }) ?? {
      args: definition.args,
    };
    const registration = hooks.register(
      (payload) => adapter && listener.hook(adapter.translate(payload)),
    );

    // They are passed on after the whole chunk is on the screen, where their handlers will look.
    const statuses: Signal[] = [];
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
      },
      onExit: (reason, code) => {
        registration.close();
        listener.exit(reason, code);
      },
    });

    // This screen alone answers the program's queries, whether or not anyone is watching.
    screen.terminal.onData((answer) => this.#pty.write(answer));
    screen.terminal.parser.registerOscHandler(statusCode, (body) => {
      const status = parseStatus(body);
      if (status) statuses.push(status);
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
    if (touchedAt === null && !this.#leftover) return null;

    // Keys alone cannot tell: Enter may have opened a picker or added a line.
    if (touchedAt !== null && performance.now() - touchedAt < echoMs) return typing;
    if (this.#adapter.inputIsEmpty(this.#screen)) {
      this.#box.clear();
      this.#leftover = false;
      return null;
    }
    if (!this.#leftover) return typing;
    // An early interrupt puts the prompt back in the box, and the next would be glued to it.
    this.#leftover = false;
    this.#box.touchedAt = performance.now();
    this.#pty.write(this.#adapter.clearInputKeys);
    return "clearing its input box";
  }

  submit(prompt: string): void {
    this.#transcript = new Transcript(this.#screen, prompt);
    this.#pty.write(this.#adapter ? this.#adapter.submit(prompt) : this.#plainKeys(prompt));
    this.#leftover = this.hooks;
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
    if (takesLines && submitted) {
      if (this.#transcript) this.#transcript.submitted = true;
      this.listener.signal({ type: "sent" });
    }
  }

  interrupt(): void {
    this.#pty.write(this.#adapter?.interruptKeys ?? "\x03");
    if (!this.hooks) this.listener.signal({ type: "interrupted" });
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
