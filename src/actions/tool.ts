import { randomUUID } from "node:crypto";
import { lastOf } from "../platform/run-failure.js";
import { toFailure } from "../protocol/errors.js";
import type { EventPayload } from "../protocol/events.js";
import { limits } from "../protocol/limits.js";
import type { ToolResult } from "../protocol/tools.js";
import type { ActionContext, ActionDefinition } from "./action.js";
import { fill } from "./prompt.js";
import type { Started } from "./run.js";

/** Starts a tool and returns. Its end is reported as a command's is. */
export const tool: ActionDefinition<"tool"> = {
  templateOf: (action) => JSON.stringify(action.arguments ?? {}),
  async run(context, { tool: name, arguments: template = {} }): Promise<Started> {
    const { folder } = context.workspace;
    const args = (await filled(template, context)) as typeof template;
    const toolbox = await context.tools();
    const call = await toolbox.prepare({ root: folder, workspace: folder }, name, args);
    const run = { runId: randomUUID(), command: [name] };
    const ended = call(context.shutdown).catch(notStarted);
    const failed = new Promise<EventPayload<"run.failed">>((resolve) => {
      void ended.then((result) => report(context, run, result, resolve));
    });
    return { message: `Started ${name}`, runId: run.runId, failed };
  },
};

async function filled(value: unknown, context: ActionContext): Promise<unknown> {
  if (typeof value === "string") return fill(value, context);
  if (typeof value !== "object" || value === null) return value;
  const values = await Promise.all(Object.values(value).map((one) => filled(one, context)));
  if (Array.isArray(value)) return values;
  return Object.fromEntries(Object.keys(value).map((key, at) => [key, values[at]]));
}

function notStarted(error: unknown): ToolResult {
  const [failure = "", ...more] = toFailure(error).message.split("\n");
  return {
    failure,
    exitCode: null,
    stdout: "",
    stderr: more.join("\n"),
    timedOut: false,
    cut: false,
  };
}

function report(
  { publish, workspace, shutdown }: ActionContext,
  run: { runId: string; command: string[] },
  { failure, exitCode, stdout, stderr, timedOut, cut }: ToolResult,
  onFailure: (failure: EventPayload<"run.failed">) => void,
): void {
  const output = stdout + stderr;
  if (failure && !shutdown.aborted) {
    const payload = { ...run, reason: failure, lastOutput: lastOf(output) };
    publish("run.failed", payload, workspace.scope());
    onFailure(payload);
  }
  const shown = output.slice(0, limits.runOutputChars);
  const truncated = cut || shown !== output;
  const code = failure ? exitCode : 0;
  publish("run.finished", { ...run, code, timedOut, output: shown, truncated }, workspace.scope());
}
