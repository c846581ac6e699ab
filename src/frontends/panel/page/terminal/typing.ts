// Keys on their way to an agent. They outlast an outage, a change of view and a change of workspace.
import { computed, effect, signal, untracked } from "@preact/signals";
import { KeyQueue, type KeyStamp } from "../../../../protocol/key-queue.js";
import { limits } from "../../../../protocol/limits.js";
import type { Keys } from "../../messages.js";
import { isAstray } from "../model/actions.js";
import { ask, era, outage, request, state } from "../model/connection.js";
import { alarm, attempt } from "../model/notices.js";
import { keyOf, type Seat } from "../model/seat.js";
import { bytesOf, megabytes } from "../model/sizes.js";
import { agentById } from "../parts/agent.js";

/** However it is escaped, a piece of this length fits in a frame. */
const pieceChars = 512 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are the subject
const namedKeys = /\x1b\[[0-?]*[@-~]|\x1bO.|\x1b.?|[^\P{Cc}\t\r\x7f]/gsu;

/** By seat, the text that never got there. It may be a password, so it is not stored. */
const strays = signal(new Map<string, string>());
const queue = new KeyQueue<Keys>(lose);

export function strayTextOf(seat: Seat): string {
  return strays.value.get(keyOf(seat)) ?? "";
}

export function setStrayText(seat: Seat, text: string): void {
  strays.value = new Map(strays.peek()).set(keyOf(seat), text);
}

function send(agent: string, keys: Keys, stamp: KeyStamp): Promise<unknown> {
  return ask({ type: "keys", agent, ...keys, stamp });
}

function isMouseReport(data: string): boolean {
  return data.startsWith("\x1b[<") || data.startsWith("\x1b[M");
}

function lose(why: string, agent: string, { workspace, data }: Keys): void {
  if (isMouseReport(data)) return;
  const seat = { workspace, agent };
  const text = strayTextOf(seat) + data.replace(namedKeys, "").replaceAll("\r", "\n");
  setStrayText(seat, text.replace(/.?\x7f/su, "").slice(0, limits.promptBytes));
  const name = workspace === state.peek()?.workspace && agentById(agent)?.name;
  alarm(`What you typed did not reach ${name || agent}: ${why}`);
}

function* piecesOf(text: string): Generator<string> {
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + pieceChars;
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++;
    yield text.slice(from, to);
  }
}

export function type({ workspace, agent: id }: Seat, data: string, binary: boolean): void {
  const agent = workspace === state.peek()?.workspace ? agentById(id) : undefined;
  const keys = { workspace, data, binary };
  if (data.length > limits.frameBytes) {
    const [size, most] = [bytesOf(data), limits.frameBytes].map(megabytes);
    alarm(`Not pasted. It is ${size}, and a terminal takes ${most} at once.`);
  } else if (!agent) lose("it is no longer on show.", id, keys);
  else if (isAstray()) lose("the action before it was not done.", id, keys);
  else if (agent.state !== "exited")
    for (const piece of piecesOf(data)) queue.type(agent, { ...keys, data: piece });
  else if (data === "\r" && !outage.peek()) attempt(request("agent.switch", { agent: id }));
  else lose("it is not running.", id, keys);
}

/** Not each era: the service itself keeps keys for a link that comes straight back. */
const isConnected = computed(() => era.value > 0);
effect(() => {
  const way = isConnected.value ? send : null;
  untracked(() => queue.connect(way));
});

addEventListener("beforeunload", (event) => {
  if (outage.peek() && !queue.isEmpty) event.preventDefault();
});
