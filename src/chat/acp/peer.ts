import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk/unstable";
import type { AgentDefinition } from "../../config/agents.js";
import { killAll, lineageOf } from "../../platform/family.js";
import { findProgram, whyNotFound } from "../../platform/find-program.js";
import { manifest } from "../../platform/installation.js";
import { commandLine, type Place } from "../../platform/programs.js";
import { lastOf, lastOutputMs, whyFailed } from "../../platform/run-failure.js";
import { refuse, toFailure } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";

/** For each step of its start. A launcher such as npx may first have to download it. */
export const startMs = 60_000;

const loginNeeded = acp.RequestError.authRequired().code;
const checkArguments =
  'Check that its "args" in agents.json make it speak ACP, as in `opencode acp` or `gemini --acp`.';

type Command = Pick<AgentDefinition, "id" | "name" | "command" | "args">;

/** It will do nothing until the user has logged in. */
export class LoginNeeded extends Error {}

/** One run of an ACP agent's program. Each failure says what happened and what to do. */
export class Peer {
  /** What it said of itself. */
  about!: acp.InitializeResponse;
  /** Resolves with the cause once the program has gone. */
  readonly ended: Promise<string>;
  readonly #connection: acp.ClientConnection;
  #lastErrors = "";

  static async start(
    agent: Command,
    place: Place,
    client: acp.ClientApp = acp.client(),
  ): Promise<Peer> {
    const { command, args } = agent;
    const program = await findProgram(command, place);
    if (!program) {
      refuse(
        `${whyNotFound([command, ...args])} Install it, or give its full path as "command" in agents.json.`,
      );
    }
    const line = commandLine(program, args, place);
    const child = spawn(line.command, line.args, { ...line.options, windowsHide: true });
    await once(child, "spawn");
    const peer = new Peer(agent, child, client);
    try {
      await peer.#greet();
      return peer;
    } catch (error) {
      await peer.kill();
      throw error;
    }
  }

  private constructor(
    private readonly agent: Command,
    private readonly child: ChildProcessWithoutNullStreams,
    client: acp.ClientApp,
  ) {
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#lastErrors = (this.#lastErrors + text).slice(-limits.runOutputChars);
    });
    const output = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
    this.#connection = client.connect(acp.ndJsonStream(Writable.toWeb(child.stdin), output));
    this.ended = this.#untilEnded();
  }

  get isOpen(): boolean {
    return !this.#connection.signal.aborted;
  }

  /** Loading replays the whole conversation, which nothing here needs. */
  get resumeMethod(): "session/resume" | "session/load" | null {
    const { sessionCapabilities, loadSession } = this.about.agentCapabilities ?? {};
    if (sessionCapabilities?.resume) return "session/resume";
    return loadSession ? "session/load" : null;
  }

  /** Resolves after the notifications that came before the answer have been handled. */
  async request<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
  ): Promise<acp.AgentRequestResponsesByMethod[Method]> {
    try {
      return await this.#connection.agent.request(method, params);
    } catch (error) {
      throw error instanceof acp.RequestError
        ? this.#explained(error)
        : new Error(await this.ended);
    } finally {
      await nextTurn();
    }
  }

  /** Like `request`, but a program that leaves this unanswered is ended. */
  async requestSoon<Method extends acp.AgentRequestMethod>(
    method: Method,
    params: acp.AgentRequestParamsByMethod[Method],
  ): Promise<acp.AgentRequestResponsesByMethod[Method]> {
    const timer = setTimeout(() => {
      this.#connection.close(new Error(`it did not answer \`${method}\` in ${startMs / 1000} s`));
    }, startMs);
    return this.request(method, params).finally(() => clearTimeout(timer));
  }

  cancel(sessionId: string): void {
    this.#connection.agent.notify("session/cancel", { sessionId }).catch(() => {});
  }

  /** Ends it, with all that it started. */
  async kill(): Promise<void> {
    await this.#killProgram();
    await this.ended;
  }

  async #greet(): Promise<void> {
    this.about = await this.requestSoon("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: "flickmux", version: manifest.version },
      // Without `notices`, an agent can only mix its warnings into the reply.
      clientCapabilities: { session: { notices: {} } },
    });
    const { protocolVersion } = this.about;
    if (protocolVersion === acp.PROTOCOL_VERSION) return;
    refuse(
      `${this.agent.name} speaks version ${protocolVersion} of ACP, and flickmux version ${acp.PROTOCOL_VERSION}. Update the one that is behind.`,
    );
  }

  async #untilEnded(): Promise<string> {
    const { child, agent } = this;
    const closed = once(child, "close").catch(() => {});
    const exited = once(child, "exit");
    // What it started may hold its pipes open, and it may itself outlive them.
    await Promise.race([exited, this.#connection.closed]);
    await Promise.race([closed, delay(lastOutputMs)]);
    const wasKilled = await this.#killProgram();
    const [code, signal] = await exited;
    const cause = wasKilled
      ? `${agent.name} was ended: ${toFailure(this.#connection.signal.reason).message}`
      : (whyFailed(agent.name, { code, signal }) ?? `${agent.name} exited`);
    this.#connection.close();
    const advice = this.about
      ? `To start it again: flickmux agents restart ${agent.id}`
      : checkArguments;
    return [`${cause}. ${advice}`, lastOf(this.#lastErrors)].filter(Boolean).join("\n");
  }

  /** False if it had gone already. */
  async #killProgram(): Promise<boolean> {
    const { pid, exitCode, signalCode } = this.child;
    if (!pid || exitCode !== null || signalCode !== null) return false;
    await killAll(lineageOf(pid));
    return true;
  }

  #explained({ code, message, data }: acp.RequestError): Error {
    const { id, name } = this.agent;
    if (code === loginNeeded) {
      const ways = (this.about?.authMethods ?? []).map((way) => way.description ?? way.name);
      const advice = `Log in with its own command, or set its key in your shell profile. Then: flickmux agents restart ${id}`;
      const lines = [`${name} needs a login (${message}). ${advice}`, ...ways];
      return new LoginNeeded([...lines, lastOf(this.#lastErrors)].filter(Boolean).join("\n"));
    }
    // The SDKs keep the cause of an "Internal error" in its data.
    const more = data == null ? "" : ` ${JSON.stringify(data)}`;
    return new Error(`${message}${more}`.slice(0, limits.previewChars));
  }
}
