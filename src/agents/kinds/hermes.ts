import * as z from "zod";
import { type HermesEvent, hermesEvents } from "../../config/hermes-events.js";
import type { HookSignal } from "../turn-machine.js";
import type { Adapter } from "./adapter.js";
import { cursorLine } from "./input-line.js";
import { deleteRows, pasteAndEnter } from "./keystrokes.js";
import { stepTitle } from "./step-title.js";

const text = z.string().nullish().catch(null);

const Payload = z.object({
  hook_event_name: z.enum(hermesEvents),
  session_id: text,
  tool_name: text,
  tool_input: z.unknown().optional(),
  extra: z.object({
    platform: text,
    user_message: text,
    assistant_response: text,
    tool_call_id: text,
    status: text,
    prompt: text,
    completed: z.boolean().nullish(),
    interrupted: z.boolean().nullish(),
    turn_exit_reason: text,
  }),
});
type Payload = z.infer<typeof Payload>;

function step(
  { tool_name, tool_input, extra }: Payload,
  status: "running" | "done" | "failed",
): HookSignal {
  const title = stepTitle(tool_name, tool_input);
  return { type: "step", id: extra.tool_call_id || title, title, status };
}

const meanings: Record<HermesEvent, (payload: Payload) => HookSignal | null> = {
  pre_llm_call: ({ extra }) => ({ type: "prompt", text: extra.user_message ?? "" }),
  pre_tool_call: (payload) => step(payload, "running"),
  post_tool_call: (payload) =>
    step(payload, /error|blocked|cancelled/.test(payload.extra.status ?? "") ? "failed" : "done"),
  on_human_input_request: ({ extra }) => ({
    type: "dialog",
    message: extra.prompt || "a question",
  }),
  post_llm_call: ({ extra }) => ({ type: "reply", text: extra.assistant_response ?? "" }),
  // Despite its name it follows every turn, and it alone tells of one that had no reply.
  on_session_end({ extra }) {
    if (extra.interrupted) return { type: "interrupted" };
    if (extra.completed) return null;
    return { type: "failed", message: extra.turn_exit_reason ?? "the turn did not complete" };
  },
};

/** Written from Hermes's documentation. Its hooks cannot be given per launch. */
export const hermes: Adapter = {
  launch: ({ resumeId, args }) => ({ args: resumeId ? [...args, "--resume", resumeId] : args }),
  translate(json) {
    const payload = Payload.safeParse(json).data;
    if (!payload || payload.extra.platform === "subagent") return { signals: [] };
    const signal = meanings[payload.hook_event_name](payload);
    if (signal?.type !== "prompt") return { signals: signal ? [signal] : [] };
    return {
      signals: [signal],
      sessionId: payload.session_id || undefined,
      withContext: (context) => ({ context }),
    };
  },
  submit: pasteAndEnter,
  // A profile's name comes before the mark.
  inputIsEmpty: (screen) => /^[\w-]*\s*❯$/.test(cursorLine(screen)?.typed ?? ""),
  interruptKeys: "\x03",
  clearInputKeys: deleteRows,
};
