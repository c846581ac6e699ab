import { once } from "node:events";
import * as acp from "@agentclientprotocol/sdk/unstable";
import type { ChatSettings } from "../../agents/drivers/chat/settings.js";
import { toFailure } from "../../protocol/errors.js";
import type { Engine, OpenEngine, Prompt, Reply, Stage, Surface } from "../engine.js";
import { Exchange, noAnswer } from "./exchange.js";
import { mcpServersFor } from "./mcp-servers.js";
import { Peer } from "./peer.js";
import { modelOf, openSession, type Session } from "./session.js";
import { spentIn } from "./spending.js";
import { textOf, titleOf } from "./tool-call.js";

/** An agent that has not stopped this long after an interrupt is ended. `flickmux interrupt` waits 5 s. */
export const cancelMs = 3000;
/** What it says between turns is gathered for this long, and shown in one piece. */
const asideMs = 300;

export const open: OpenEngine = async (settings, surface) => {
  // The SDK logs each message that it does not know, and stderr is the screen.
  console.error = () => {};
  const engine = new AcpEngine(settings, surface);
  await engine.start(settings.resumeId);
  return engine;
};

/** Has the agent's program answer in one session, across that program's runs. */
class AcpEngine implements Engine {
  #peer!: Peer;
  #session!: Session;
  #exchange: Exchange | null = null;
  /** It was ended for ignoring an interrupt, and has yet to start again. */
  #isEnded = false;
  #revival: Promise<void> | undefined;
  /** Until then, what it says is a replay or a banner. */
  #hasBeenPrompted = false;
  #aside = "";
  /** The session's cost so far in dollars, once that is known. */
  #cost: number | undefined;
  readonly #plan = new Map<string, acp.PlanEntryStatus>();

  constructor(
    private readonly settings: ChatSettings,
    private readonly surface: Surface,
  ) {}

  get title(): string {
    return [this.#agentName, modelOf(this.#session)].filter(Boolean).join(" · ");
  }

  get sessionId(): string {
    return this.#session.id;
  }

  async start(resumeId: string | null): Promise<void> {
    const { settings, surface } = this;
    const client = acp
      .client({ name: "flickmux" })
      .onNotification("session/update", ({ params }) => this.#onUpdate(params))
      .onRequest("session/request_permission", ({ params }) => this.#onRequest(params));
    this.#hasBeenPrompted = false;
    const peer = await Peer.start(
      settings.definition,
      { cwd: process.cwd(), env: process.env },
      client,
    );
    try {
      const can = peer.about.agentCapabilities?.mcpCapabilities;
      const servers = await mcpServersFor(settings, can, (problem) => surface.note(problem));
      this.#session = await openSession(peer, resumeId, servers);
    } catch (error) {
      await peer.kill();
      throw error;
    }
    this.#peer = peer;
    this.#isEnded = false;
    this.#cost = this.#session.isResumed ? undefined : 0;
    if (this.#session.loss) surface.note(`It does not know the turns above: ${this.#session.loss}`);
    void peer.ended.then((cause) => this.#isEnded || surface.fail(cause));
  }

  async answer({ text, context }: Prompt, stage: Stage): Promise<Reply> {
    await this.#revived(stage.signal);
    const { loss } = this.#session;
    const exchange = new Exchange(stage, this.#plan);
    const costBefore = this.#cost;
    // An agent takes only the start of a prompt for one of its commands.
    const parts = text.startsWith("/") ? [text, context] : [context, text];
    this.#exchange = exchange;
    this.#hasBeenPrompted = true;
    try {
      const { stopReason, usage } = await this.#prompt(parts.filter(Boolean).join("\n\n"), stage);
      const cost = Math.max((this.#cost ?? 0) - (costBefore ?? Number.POSITIVE_INFINITY), 0);
      const spent = spentIn(usage, modelOf(this.#session) ?? this.#agentName, cost);
      if (spent) stage.spent(spent);
      const reply = exchange.reply(stopReason);
      delete this.#session.loss;
      const message = [loss, reply.message].filter(Boolean).join("; ");
      return { text: reply.text, ...(message && { message }) };
    } finally {
      this.#exchange = null;
    }
  }

  get #agentName(): string {
    const { agentInfo } = this.#peer.about;
    return agentInfo?.title ?? agentInfo?.name ?? this.settings.definition.name;
  }

  async #prompt(text: string, stage: Stage): Promise<acp.PromptResponse> {
    const { sessionId } = this;
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.#peer.cancel(sessionId);
      timer = setTimeout(() => {
        stage.note("It did not stop when asked, so its program was ended and is started again.");
        this.#isEnded = true;
        void this.#peer.kill();
      }, cancelMs);
    };
    stage.signal.addEventListener("abort", cancel);
    try {
      return await this.#peer.request("session/prompt", {
        sessionId,
        prompt: [{ type: "text", text }],
      });
    } finally {
      stage.signal.removeEventListener("abort", cancel);
      clearTimeout(timer);
      if (this.#isEnded) this.#revival = this.#revive();
    }
  }

  async #revive(): Promise<void> {
    await this.#peer.ended;
    await this.start(this.sessionId).catch((error) => this.surface.fail(toFailure(error).message));
  }

  async #revived(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await Promise.race([this.#revival, once(signal, "abort")]);
    signal.throwIfAborted();
  }

  #onUpdate({ sessionId, update }: acp.SessionNotification): void {
    if (update.sessionUpdate === "notice") {
      this.surface.note([update.title, update.description].filter(Boolean).join("\n"));
      return;
    }
    if (sessionId !== this.#session?.id) return;
    if (update.sessionUpdate === "usage_update") {
      if (update.cost?.currency === "USD") this.#cost = update.cost.amount;
    } else if (update.sessionUpdate === "config_option_update") {
      this.#session.configOptions = update.configOptions;
    } else if (this.#exchange) {
      this.#exchange.update(update);
    } else if (update.sessionUpdate === "agent_message_chunk" && this.#hasBeenPrompted) {
      this.#sayAside(textOf(update.content));
    }
  }

  async #onRequest(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    if (this.#exchange) return this.#exchange.permit(request);
    this.surface.note(`Denied, since no turn is under way: ${titleOf(request.toolCall)}`);
    return noAnswer;
  }

  #sayAside(text: string): void {
    const isFirst = this.#aside === "";
    this.#aside += text;
    if (!isFirst) return;
    setTimeout(() => {
      if (this.#aside.trim()) this.surface.note(`It said between turns:\n${this.#aside}`);
      this.#aside = "";
    }, asideMs);
  }
}
