import { type ParseError, parse } from "jsonc-parser";
import * as z from "zod";
import { describeIssues } from "../config/issues.js";
import { limitNesting } from "../config/jsonc.js";
import { isTooDeep, tooDeep } from "../protocol/limits.js";

const text = z
  .string()
  .nullish()
  .transform((value) => (value?.trim() ? value : undefined));
const name = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? "").trim() || undefined);
const flag = z.union([z.boolean(), z.stringbool()]).nullish();

/** Keys in lower case without `_` and `-`, since models and PowerShell spell them every way. */
const Fields = z.object({
  taskid: name,
  from: name,
  to: name,
  title: text,
  prompt: text,
  reply: text,
  result: text,
  status: text,
  isfinal: flag,
});

/** A card as somebody wrote it. Its own `turn` and `maxTurns` are not read: the service counts. */
export interface Mail {
  taskId?: string;
  from?: string;
  to?: string;
  title?: string;
  prompt?: string;
  reply?: string;
  /** It ends the task, and asks nothing more. */
  final: boolean;
  failed: boolean;
}

/** Null while the text is not whole JSON, as when it is half written. Throws if it is no card. */
export function parseMail(source: string): Mail | null {
  const value = parseLoosely(source.trim().replace(/^```\w*\s*\n(.*)\n```$/s, "$1"));
  if (value === undefined) return null;
  if (isTooDeep(value)) throw new Error(tooDeep);
  if (source.includes("\uFFFD"))
    throw new Error("it is not UTF-8; in PowerShell, write it with -Encoding utf8");
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Error("a card is one JSON object");

  const entries = Object.entries(value).map(([key, field]) => [
    key.toLowerCase().replace(/[_-]/g, ""),
    field,
  ]);
  const parsed = Fields.safeParse(Object.fromEntries(entries));
  if (!parsed.success)
    throw new Error(
      describeIssues(parsed.error)
        .map((issue) => issue.text)
        .join("; "),
    );

  const {
    taskid,
    from,
    to,
    title,
    prompt,
    result,
    status = "",
    isfinal,
    reply = result,
  } = parsed.data;
  if (!prompt && !reply) throw new Error('it has neither a "prompt" nor a "reply"');
  const failed = /^(failed|error)$/i.test(status);
  const final = isfinal ?? (failed || !prompt || /^(done|completed?)$/i.test(status));
  return { taskId: taskid?.slice(0, 100), from, to, title, prompt, reply, final, failed };
}

/** Undefined if it is not JSON, even with comments and trailing commas. */
function parseLoosely(text: string): unknown {
  try {
    // Many times as fast, which counts for a long reply.
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    limitNesting(text, () => {
      throw new Error(tooDeep);
    });
    const value = parse(text, errors, { allowTrailingComma: true });
    return errors.length > 0 ? undefined : value;
  }
}

/** What to tell an agent that has only files to work with. */
export function mailInstructions(folder: string, agentId: string, others: string[]): string {
  const card = (fields: object): string =>
    `  ${JSON.stringify({ taskId: "<its taskId>", from: agentId, ...fields })}`;
  return [
    `You are "${agentId}". You exchange work with other agents through JSON files in ${folder}.`,
    `Work for you arrives in inboxes/${agentId}.json. Do what its "prompt" says. If it has "isFinal": true it is the result of work that you asked for, and needs no answer.`,
    `Write every card of yours, as UTF-8, to outboxes/${agentId}.json. To answer:`,
    card({ reply: "<your answer>", isFinal: true }),
    `To pass the work on, or to start a task without a taskId, name one of ${others.join(", ")}:`,
    card({ to: "<agent>", title: "<a few words>", prompt: "<what to do>" }),
    "Turns are counted for you, and a chain that runs too long is stopped for the user to look at.",
  ].join("\n");
}
