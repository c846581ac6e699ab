import { mkdirSync } from "node:fs";
import type { AgentDefinition } from "../../../config/agents.js";
import { hookCommand } from "../../../platform/hook-command.js";
import { mcpOffer } from "../../../platform/mcp-offer.js";
import type { Screen } from "../../../screen/screen.js";
import type { HookServer } from "../../../host/process/hook-socket.js";
import { InputBox } from "./input-box.js";
import type { Adapter } from "../../kinds/adapter.js";
import type { LaunchListener, Size } from "../driver.js";
import { Pty } from "../../../host/process/pty.js";
import { parseStatus, splitAtTurns, statusCode, statusQuery } from "./status.js";
import type { Transcript } from "./transcript.js";
import type { StatusSignal } from "../../turns/turn-machine.js";

export interface PtyLaunchOptions {
  definition: AgentDefinition;
  folder: string;
  env: NodeJS.ProcessEnv;
  hooks: HookServer;
  screen: Screen;
  resumeId: string | null;
}

/** Time for a key to show on the screen. */
export const echoMs = 300;
export const userIsTyping = "the user has typed something there and not sent it";

/** What every agent in a PTY has: the process, its screen and its status. */
export abstract class PtyLaunch {
  protected readonly screen: Screen;
  protected readonly pty: Pty;
  protected readonly keys: InputBox = new InputBox();
  protected transcript: Transcript | null = null;
  protected speaksStatus = false;

  constructor(
    { definition, folder, env, hooks, screen, resumeId }: PtyLaunchOptions,
    protected readonly listener: LaunchListener,
    adapter?: Adapter,
  ) {
    // Codex refuses to start in a folder that does not exist.
    if (definition.configDir) mkdirSync(definition.configDir, { recursive: true, mode: 0o700 });
    this.screen = screen;
    const registration = hooks.register((payload) => this.onHook(payload));
    const { args } = definition;
    const { privateFile } = registration;

    // They are passed on after the whole chunk is on the screen, where their handlers will look.
    const statuses: StatusSignal[] = [];
    try {
      const context = { hookCommand, mcp: mcpOffer, resumeId, args, folder, privateFile };
      const launch = adapter?.launch(context) ?? { args };
      this.pty = new Pty({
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
        onOutput: (output) => {
          for (const data of splitAtTurns(output)) {
            screen.write(data);
            this.transcript?.append(data);
            listener.output(data);
            this.onOutput(data, statuses);
            for (const signal of [...statuses.splice(0), { type: "output" } as const])
              listener.signal(signal);
          }
        },
        onExit: (reason, code) => {
          registration.close();
          this.onExit();
          listener.exit(reason, code);
        },
      });
    } catch (error) {
      registration.close();
      throw error;
    }

    // This screen alone answers the program's queries, whether or not anyone is watching.
    screen.terminal.onData((answer) => this.pty.write(answer));
    screen.terminal.parser.registerOscHandler(statusCode, (body) => {
      const status = parseStatus(body);
      if (status) statuses.push(status);
      this.speaksStatus = status?.state !== "clear" || status.id !== "";
      if (body === "?") this.pty.write(statusQuery);
      return true;
    });
  }

  get pid(): number {
    return this.pty.pid;
  }

  get halfTyped(): boolean {
    return this.keys.halfTyped;
  }

  forgetPrinted(): undefined {
    this.transcript = null;
  }

  type(data: string | Uint8Array, inDialog: boolean): void {
    this.onKeys(typeof data === "string" ? data : new TextDecoder().decode(data), inDialog, () =>
      this.pty.write(data),
    );
  }

  resize(size: Size): void {
    this.pty.resize(size);
  }

  setSuspended(suspended: boolean): void {
    this.pty.setSuspended(suspended);
  }

  stop(): Promise<void> {
    return this.pty.stop();
  }

  /** Follows the user's keys. Returns whether they submitted a line that had text on it. */
  protected press(typed: string, inDialog: boolean): boolean {
    const { halfTyped } = this.keys;
    const submitted = this.keys.press(typed, performance.now());
    if (inDialog && !halfTyped) this.keys.forgetText();
    return submitted;
  }

  /** `pass` writes them to the program. */
  protected abstract onKeys(typed: string, inDialog: boolean, pass: () => void): void;
  /** The output is on the screen, and its statuses are about to be signalled. */
  protected abstract onOutput(data: string, statuses: readonly StatusSignal[]): void;
  protected onHook(_payload: unknown): unknown {
    return undefined;
  }
  protected onExit(): void {}
}
