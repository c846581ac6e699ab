import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { Reply, Stage } from "../engine.js";
import { type Call, inputOf, outputOf, textOf, titleOf, updated } from "./tool-call.js";

const statuses = {
  pending: "pending",
  in_progress: "running",
  completed: "done",
  failed: "failed",
} as const;

export const noAnswer: acp.RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

/** One prompt's updates and requests: puts them on the stage, and makes a reply of them. */
export class Exchange {
  readonly #calls = new Map<string, Call>();
  /** The message that more text would belong to. */
  #open: { id: string | null; text: string } | null = null;
  /** The last that is not blank. */
  #last = { text: "" };
  #hasJustSpoken = false;
  /** Nothing has been said or begun since a request was denied. */
  #endsInDenial = false;

  constructor(
    private readonly stage: Stage,
    /** The status of each entry of the session's plan, by its text. */
    private readonly plan: Map<string, acp.PlanEntryStatus>,
  ) {}

  update(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        this.#say(textOf(update.content), update.messageId ?? null);
        break;
      case "agent_thought_chunk":
        this.stage.think(textOf(update.content));
        this.#hasJustSpoken = false;
        break;
      case "tool_call":
      case "tool_call_update":
        this.#step(update);
        break;
      case "plan":
        this.#follow(update.entries);
        break;
    }
  }

  /** An answer holds for this once. To allow or reject for good is only for the user to set up. */
  async permit({
    toolCall,
    options,
  }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const call = updated(this.#calls.get(toolCall.toolCallId), toolCall);
    const title = titleOf(call);
    const [yes, another] = options.filter(({ kind }) => kind === "allow_once");
    const no = options.find(({ kind }) => kind === "reject_once");
    this.#open = null;
    this.#hasJustSpoken = false;
    if (!yes) this.stage.note(`Denied, since it cannot be allowed just once: ${title}`);
    const input = { ...inputOf(call), ...(another && { "yes means": yes?.name }) };
    const isAllowed =
      yes && (await this.stage.ask({ tool: call.name ?? call.kind ?? "tool", input, title }));
    this.#endsInDenial = !isAllowed;
    const chosen = isAllowed ? yes : no;
    if (!chosen || this.stage.signal.aborted) return noAnswer;
    return { outcome: { outcome: "selected", optionId: chosen.optionId } };
  }

  /** Throws unless the agent has answered. */
  reply(stopReason: acp.StopReason): Reply {
    const { text } = this.#last;
    const fail = (why: string): never => {
      throw new Error(text ? `${why}. It last said: ${text.slice(-500)}` : why);
    };
    switch (stopReason) {
      case "end_turn":
        return this.#endsInDenial
          ? { text, message: "it stopped when a request was denied" }
          : { text };
      case "max_tokens":
        return { text, message: "the reply was cut off at the model's limit of tokens" };
      case "max_turn_requests":
        return fail("it reached its limit of model requests for one turn before it had finished");
      case "refusal":
        return fail("it refused to go on");
      case "cancelled":
        return fail(
          this.#endsInDenial
            ? "it gave up when a request was denied"
            : "it cancelled the turn by itself",
        );
      default:
        return fail(`it stopped for a reason that flickmux does not know: ${stopReason}`);
    }
  }

  #say(text: string, id: string | null): void {
    if (text === "") return;
    if (this.#open?.id !== id) {
      if (this.#hasJustSpoken) this.stage.say("\n\n");
      this.#open = { id, text: "" };
    }
    this.#open.text += text;
    this.#hasJustSpoken = true;
    this.stage.say(text);
    if (text.trim() === "") return;
    this.#last = this.#open;
    this.#endsInDenial = false;
  }

  #step(update: Call): void {
    const { toolCallId: id } = update;
    const before = this.#calls.get(id);
    const call = updated(before, update);
    this.#calls.set(id, call);
    if (!before) {
      this.#open = null;
      this.#endsInDenial = false;
    }
    const isOver = (one: Call): boolean => one.status === "completed" || one.status === "failed";
    const isSame = before && before.status === call.status && titleOf(before) === titleOf(call);
    if (isSame || (before && isOver(before))) return;
    if (isOver(call)) this.#hasJustSpoken = false;
    const status = statuses[call.status ?? "pending"];
    this.stage.step({ id, title: titleOf(call), status, detail: outputOf(call) });
  }

  /** An entry is a step once it has begun. A plan may reach far beyond this turn. */
  #follow(entries: acp.PlanEntry[]): void {
    const before = new Map(this.plan);
    this.plan.clear();
    if (entries.some(({ content }) => !before.has(content)))
      this.stage.note(
        ["Plan:", ...entries.map(({ content }, at) => `${at + 1}. ${content}`)].join("\n"),
      );
    for (const { content, status } of entries) {
      this.plan.set(content, status);
      if (status === (before.get(content) ?? "pending")) continue;
      this.stage.step({
        id: `plan ${content}`,
        title: `plan: ${content}`,
        status: statuses[status],
      });
    }
  }
}
