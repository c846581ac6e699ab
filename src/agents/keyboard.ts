// Typing into an agent for a script, at the pace that a program needs.
import { setTimeout as delay } from "node:timers/promises";
import { FlickmuxError, refuse, toFailure } from "../protocol/errors.js";
import { parseTerminalKeys, type Shortcut } from "../protocol/shortcuts.js";
import { encodeKey, plainKeyboard } from "../screen/keys.js";
import type { Agent } from "./agent.js";
import { paste } from "./kinds/keystrokes.js";
import { until } from "./waiting.js";

/** Any sooner, a key after Esc is taken for Alt with that key. */
const betweenKeysMs = 60;
/** Any sooner after its text shows, a coding agent takes an Enter for a part of a paste. */
const beforeEnterMs = 250;
/** Time for text to show, and for a coding agent to say that it has taken it. */
const reactionMs = 1500;
const enter: Shortcut = { key: "Enter", modifiers: [] };

export interface Typing {
  text: string;
  keys: Shortcut[];
}

/** Throws, before anything is typed, if some of it could not be. */
export function typingOf(given: {
  text?: string | null;
  keys?: string | null;
  enter?: boolean | null;
}): Typing {
  const invalid = (message: string): never => {
    throw new FlickmuxError("invalid_payload", message);
  };
  const text = (given.text ?? "").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (/[^\P{Cc}\t\n]/u.test(text))
    invalid('The text has a control character. Send that as a key, as in --keys "ctrl+c".');
  let keys: Shortcut[] = [];
  try {
    if (given.keys != null) keys = parseTerminalKeys(given.keys);
  } catch (error) {
    invalid(toFailure(error).message);
  }
  const unknown = keys.find((key) => encodeKey(key, plainKeyboard) === null);
  if (unknown) invalid(`A terminal has no key ${unknown.key}.`);
  if (given.enter) keys.push(enter);
  if (text === "" && keys.length === 0) invalid("There is nothing to send.");
  return { text, keys };
}

const lastTyping = new WeakMap<Agent, Promise<void>>();

/** One script's text must not come between another's text and its Enter. */
export function inTurn(agent: Agent, type: () => Promise<void>): Promise<void> {
  const typing = (lastTyping.get(agent) ?? Promise.resolve()).then(type, type);
  lastTyping.set(agent, typing);
  return typing;
}

/** It stops at a dialog that has opened meanwhile, which the rest was not meant for. */
export async function typeInto(agent: Agent, { text, keys }: Typing): Promise<void> {
  const { name, kind } = agent.definition;
  const { dialog, pid } = agent.status;
  const isCoding = kind !== "terminal";
  if (text !== "") {
    const pastes = agent.screen.modes.bracketedPasteMode && /[\t\n]/.test(text);
    agent.type(pastes ? paste(text) : text.replaceAll("\n", "\r"));
    if (isCoding && keys.length > 0) {
      await until(agent, "output", (heard) => heard, AbortSignal.timeout(reactionMs));
      await delay(beforeEnterMs);
    }
  }
  for (const [index, key] of keys.entries()) {
    if (index > 0) await delay(betweenKeysMs);
    const now = agent.status;
    if (now.pid !== pid) refuse(`${name} has ended, so the rest was not typed.`);
    if (now.dialog !== null && now.dialog !== dialog)
      refuse(`${name} has opened a dialog, so the rest was not typed: ${now.dialog}`);
    const { wishes, modes } = agent.screen;
    const { keyboardFlags, otherKeys } = wishes;
    const applicationCursorKeys = modes.applicationCursorKeysMode;
    agent.type(encodeKey(key, { keyboardFlags, otherKeys, applicationCursorKeys }) ?? "");
  }
  // So that a `wait` after this does not find it as it was before.
  const { state } = agent;
  const mayBeginTurn = keys.at(-1)?.key === "Enter" || (state === "blocked" && dialog !== null);
  if (mayBeginTurn && state !== "working" && (isCoding || state === "blocked"))
    await until(agent, "changed", () => agent.state !== state, AbortSignal.timeout(reactionMs));
}
