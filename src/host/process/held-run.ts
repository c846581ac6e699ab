import { rmSync, writeFileSync } from "node:fs";
import { signalGroup } from "../../platform/processes.js";
import { toFailure } from "../../protocol/errors.js";
import { Screen } from "../../screen/screen.js";
import { splitAtWork, statusCode, statusQuery } from "../../screen/status-sequence.js";
import type { Happening, LineModes, RunOrder, RunReport, RunSpec } from "../protocol.js";
import { Feed } from "./feed.js";
import type { HookSocket } from "./hook-socket.js";
import { Journal } from "./journal.js";
import { Pty } from "./pty.js";

/** The way to the service that is attached. */
export interface Outlet {
  send(report: RunReport): void;
  flush(): void;
}

/** Codex gives one of its hooks only 3 s, and a frozen service must not cost the agent that. */
const answerMs = 2500;

/** One program with its terminal, its screen and its journal. It goes on with or without a service. */
export class HeldRun {
  readonly #journal = new Journal();
  readonly #screen: Screen;
  readonly #pty: Pty | null = null;
  /** Hook calls that wait for the service, by their entry. */
  readonly #callers = new Map<number, (text: string) => void>();
  #attached: { feed: Feed; outlet: Outlet } | null = null;

  constructor(spec: RunSpec, hooks: HookSocket, outlet: Outlet) {
    this.#screen = new Screen(spec.size.cols, spec.size.rows);
    const registration = hooks.register((payload) => this.#onHook(payload));
    const onExit = (reason: string, code: number | null): void => {
      registration.close();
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

    // This screen alone answers the program's queries, whether or not anyone is watching.
    this.#screen.terminal.onData((answer) => this.#pty?.write(answer));
    this.#screen.terminal.parser.registerOscHandler(statusCode, (body) => {
      if (body === "?") this.#pty?.write(statusQuery);
      return true;
    });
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
    for (const answer of this.#callers.values()) answer("");
  }

  obey(order: RunOrder): void {
    switch (order.type) {
      case "write":
        this.#pty?.write(Buffer.from(order.base64, "base64"));
        break;
      case "resize":
        this.#screen.terminal.resize(order.size.cols, order.size.rows);
        this.#pty?.resize(order.size);
        break;
      case "signal":
        if (this.#pty?.isRunning) signalGroup(order.group, order.name);
        break;
      case "answer":
        this.#callers.get(order.seq)?.(order.text);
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
      this.#journal.add({ type: "output", data });
      // An echo does not wait for the parsing. A screen would be sent without it.
      if (this.#attached && !this.#attached.feed.isBehind) {
        this.#attached.feed.pump();
        this.#attached.outlet.flush();
      }
      this.#screen.write(data);
      this.#attached?.feed.pump();
    }
  }

  #onHook(payload: string): Promise<string> {
    const seq = this.#record({ type: "hook", payload });
    if (!this.#attached) return Promise.resolve("");
    return new Promise((resolve) => {
      const answer = (text: string): void => {
        clearTimeout(giveUp);
        this.#callers.delete(seq);
        resolve(text);
      };
      const giveUp = setTimeout(answer, answerMs, "");
      this.#callers.set(seq, answer);
    });
  }

  #record(happening: Happening): number {
    const { seq } = this.#journal.add(happening);
    this.#attached?.feed.pump();
    return seq;
  }
}
