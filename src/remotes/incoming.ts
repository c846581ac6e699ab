// All that another machine sends is checked here, before the rest of flickmux takes it for its own.
import { compile, type ZodType } from "zod";
import { splitWorkspace } from "../protocol/addresses.js";
import { errorCodes, FlickmuxError, toFailure } from "../protocol/errors.js";
import { EventScope, type EventTopic, eventTopics, type ServiceEvent } from "../protocol/events.js";
import { TerminalChunk, TerminalNews } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import { type Method, methods, type ResponseOf } from "../protocol/methods.js";
import { isAlert } from "../screen/alerts.js";
import { oneLine, printable } from "../screen/sequences.js";

interface Sender {
  name: string;
  status: { version: string | null };
}

/** Not those that move a front end, open its menu or speak of this machine's mouse and files. */
const passedTopics = new Set<unknown>([
  "agent.switched",
  "agent.changed",
  "agents.changed",
  "attention.changed",
  "workspaces.changed",
  "panes.changed",
  "panel.submit",
  "draft.changed",
  "turn.changed",
  "changes.changed",
  "trace.changed",
  "card.changed",
  "task.changed",
  "task.deleted",
  "usage.changed",
  "pins.changed",
  "selection.asked",
  "session.deleted",
  "session.clear",
  "run.finished",
  "run.failed",
] satisfies EventTopic[]);

/** Front ends print these as they are, since this machine's own are never more than a plain line. */
const plainFields =
  /^(?:id|name|\w+Id|activeAgent|from|to|panes|focus|folders?|branch|cwd|reason)$/;
/** Their keys are the user's, and may be anything. */
const freeFields = new Set(["drafts", "json", "inputSchema"]);

/** On the wire, a field that is left out may be nil. */
function parse<T>(schema: ZodType<T>, value: unknown): T | undefined {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  type Fields = Record<PropertyKey, unknown> | undefined;
  for (const { path } of error.issues) {
    const holder = path.slice(0, -1).reduce((at, key) => at?.[key] as Fields, value as Fields);
    const field = path.at(-1) ?? "";
    if (holder?.[field] === null) delete holder[field];
  }
  return schema.safeParse(value).data;
}

/** Puts the machine's name before each workspace, so that none can pass for one of this machine's. */
function adopt<T>(machine: string, value: T, field = ""): T {
  if (typeof value === "string") {
    if (field === "workspace") return `${machine}:${oneLine(value)}` as T;
    return plainFields.test(field) ? (oneLine(value) as T) : value;
  }
  if (typeof value !== "object" || value === null || freeFields.has(field)) return value;
  if (Array.isArray(value)) return value.map((one) => adopt(machine, one, field)) as T;
  const fields = Object.entries(value).map(([key, one]) => [key, adopt(machine, one, key)]);
  return Object.fromEntries(fields);
}

/** A workspace of a third machine is not passed on. */
export const isOwn = (workspace: string): boolean =>
  !splitWorkspace(splitWorkspace(workspace)?.folder);

export async function answerOf<M extends Method>(
  sender: Sender,
  method: M,
  answer: Promise<unknown>,
): Promise<ResponseOf<M>> {
  const payload = await answer.catch((error: unknown) => Promise.reject(failureOf(sender, error)));
  const data = parse<unknown>(methods[method].response, payload);
  if (!data) throw mismatch(sender, `its answer to ${method} cannot be read`);
  return adopt(sender.name, data) as ResponseOf<M>;
}

export function failureOf(sender: Sender, error: unknown): FlickmuxError {
  const { code, message } = toFailure(error);
  if (code === "unreachable") return new FlickmuxError(code, printable(message));
  if (code === "unknown_method") return mismatch(sender, "it cannot do that");
  // A client would take that for the end of this machine's service.
  const known = code === "not_running" ? "unreachable" : code in errorCodes ? code : "internal";
  return new FlickmuxError(known, `On ${sender.name}: ${printable(message)}`);
}

function mismatch({ name, status }: Sender, what: string): FlickmuxError {
  return new FlickmuxError(
    "unknown_method",
    `${name} has flickmux ${status.version}, and ${what}. Install the same version on both machines, and run \`flickmux restart\` on each.`,
  );
}

/** Null for one that is not to be passed on. */
export function eventOf(machine: string, message: unknown): ServiceEvent | null {
  const { topic, seq, payload: given } = message as Partial<ServiceEvent>;
  if (!topic || !passedTopics.has(topic) || typeof seq !== "number") return null;
  const scope = parse(EventScope, message);
  const payload = parse<unknown>(eventTopics[topic], given);
  if (!scope || !payload) return null;
  const event = adopt(machine, { ...scope, topic, seq, payload }) as ServiceEvent;
  return isOwn(event.workspace ?? "") ? event : null;
}

const chunkSchema = compile(TerminalChunk);

/** Null for one that is not to be passed on, such as a bypass, whose socket would be looked for here. */
export function frameOf(machine: string, payload: unknown): TerminalChunk | TerminalNews | null {
  const frame = parse(chunkSchema, payload) ?? parse(TerminalNews, payload);
  if (!frame || frame.kind === "bypass") return null;
  if (frame.kind === "alert" && !isAlert(frame)) return null;
  if (frame.kind === "layout" && frame.panes.length > limits.panes) return null;
  if (frame.kind === "screen" && !fits(frame)) return null;
  return adopt(machine, frame);
}

const fits = ({ cols, rows }: { cols: number; rows: number }): boolean =>
  cols > 0 && cols <= limits.terminalCols && rows > 0 && rows <= limits.terminalRows;
