import { rmSync, writeFileSync } from "node:fs";
import { signalGroup } from "../../platform/processes.js";
import { toFailure } from "../../protocol/errors.js";
import { Screen } from "../../screen/screen.js";
import { splitAtWork } from "../../screen/status-sequence.js";
import type { Happening, LineModes, RunOrder, RunReport, RunSpec } from "../protocol.js";
import { Answers } from "./answers.js";
import { Bypass } from "./bypass.js";
import { Feed } from "./feed.js";
import { HookCalls } from "./hook-calls.js";
import type { HookCaller, HookSocket } from "./hook-socket.js";
import { Journal } from "./journal.js";
import { Pty } from "./pty.js";

/** The way to the service that is attached. */
export interface Outlet {
  send(report: RunReport): void;
  flush(): void;
}

/** More output than this is not kept back along with a key. */
const echoChars = 1024;

/** One program with its terminal, its screen and its journal. It goes on with or without a service. */
export class HeldRun {
  bypass: Bypass | null = null;
  readonly #journal = new Journal();
  readonly #answers: Answers;
  readonly #screen: Screen;
  readonly #pty: Pty | null = null;
  readonly #calls = new HookCalls((happening) => this.#record(happening));
  #attached: { feed: Feed; outlet: Outlet } | null = null;
  /** The number of the last entry that is output. */
  #printed = 0;

  constructor(spec: RunSpec, hooks: HookSocket, outlet: Outlet) {
    this.#screen = new Screen(spec.size.cols, spec.size.rows);
    const registration = hooks.register((payload, caller) => this.#onHook(payload, caller));
    const onExit = (reason: string, code: number | null): void => {
      registration.close();
      this.#calls.release("all");
      this.#setBypass(null);
      for (const file of Object.keys(spec.files)) rmSync(file, { force: true });
      this.#record({ type: "exit", reason, code });
    };
    try {
      for (const [file, text] of Object.entries(spec.files))
        writeFileSync(file, text, { mode: 0o600 });
      const env = { ...spec.env, ...registration.env };
      this.#pty = new Pty({ ...spec, env }, { onOutput: (data) => this.#onOutput(data), onExit });
    } catch (error) {
      onExit(toFailure(error).message, null);
    }
    outlet.send({ type: "spawned", pid: this.pid });
    this.attach(outlet, null);
    this.#answers = new Answers(this.#screen, (answer) => this.#pty?.write(answer), spec.traits);
  }

  get pid(): number | null {
    return this.#pty?.pid ?? null;
  }

  attach(outlet: Outlet, after: number | null): void {
    const feed = new Feed(this.#journal, this.#screen, (report) => outlet.send(report), after);
    this.#attached = { feed, outlet };
    feed.pump();
  }

  detach(): void {
    this.#attached = null;
    this.#setBypass(null);
    this.#calls.release("unheld");
  }

  obey(order: RunOrder): void {
    switch (order.type) {
      case "write":
        this.#pty?.write(Buffer.from(order.base64, "base64"));
        break;
      case "resize":
        this.#screen.resize(order.size);
        this.#pty?.resize(order.size);
        break;
      case "describe":
        this.#answers.describe(order.traits);
        break;
      case "bypass":
        this.#setBypass(order.ticket);
        break;
      case "signal":
        if (this.#pty?.isRunning) signalGroup(order.group, order.name);
        break;
      case "answer":
        this.#calls.answer(order.seq, order.text);
        break;
      case "hold":
        this.#calls.hold(order.seq);
        break;
      case "trim":
        this.#journal.trim(order.through);
        break;
      case "read":
        this.#attached?.feed.onRead();
        break;
      case "stop":
        void this.#pty?.stop();
        break;
    }
  }

  async lineModes(): Promise<LineModes | null> {
    return (await this.#pty?.lineModes()) ?? null;
  }

  async dispose(): Promise<void> {
    this.detach();
    await this.#pty?.stop();
    this.#screen.dispose();
  }

  #onOutput(output: string): void {
    for (const data of splitAtWork(output)) {
      const { seq } = this.#journal.add({ type: "output", data });
      this.bypass?.echo(this.#printed, seq, data);
      this.#printed = seq;
      // Output does not wait for its parsing. A screen that is sent meanwhile has it all the same.
      this.#screen.writeLater(data);
      if (this.bypass?.isTelling && data.length < echoChars) continue;
      this.#tell();
      this.#screen.write("");
    }
  }

  #tell(): void {
    this.#attached?.feed.pump();
    this.#attached?.outlet.flush();
  }

  #setBypass(ticket: string | null): void {
    const old = this.bypass;
    const type = (keys: string): void => {
      this.#pty?.write(keys);
      this.#journal.add({ type: "typed", keys });
    };
    const tell = (): void => {
      this.#tell();
      this.#screen.write("");
    };
    const opens = ticket !== null && this.#pty?.isRunning;
    this.bypass = opens ? new Bypass(ticket, { type, tell }) : null;
    old?.shut();
    if (old) this.#record({ type: "shut", ticket: old.ticket });
  }

  #onHook(payload: string, caller: HookCaller): Promise<string> {
    const seq = this.#record({ type: "hook", payload });
    return this.#attached ? this.#calls.wait(seq, caller) : Promise.resolve("");
  }

  #record(happening: Happening): number {
    const { seq } = this.#journal.add(happening);
    this.#attached?.feed.pump();
    return seq;
  }
}
