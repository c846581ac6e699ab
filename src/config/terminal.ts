import * as z from "zod";
import { toFailure } from "../protocol/errors.js";
import { usualTerminal } from "../protocol/prefix-keys.js";
import { parseTerminalKeys } from "../protocol/shortcuts.js";
import { TerminalSettings } from "../protocol/state.js";

/** Ctrl with `[`, `h`, `i`, `j` or `m` is Esc, Backspace, Tab or Enter to most terminals. */
const fitPrefix = /^(?:ctrl\+(?:[a-gk-ln-z\\\]^_]|Space)|F\d+)$/;

const prefix = z.string().transform((text, context) => {
  let problem = 'use Ctrl with a letter, \\, ], ^, _ or Space, as in "ctrl+a", or a function key';
  try {
    const keys = parseTerminalKeys(text).map(({ modifiers, key }) => [...modifiers, key].join("+"));
    if (fitPrefix.test(keys.join(" "))) return keys.join(" ");
    if (/^ctrl\+[[hijm]$/.test(keys.join(" ")))
      problem = `terminals send ${keys} as Esc, Backspace, Tab or Enter`;
  } catch (error) {
    problem = toFailure(error).message;
  }
  context.addIssue({ code: "custom", message: problem });
  return z.NEVER;
});

/** The attached terminal's settings in agents.json. */
export const terminalFields = {
  prefix: prefix
    .default(usualTerminal.prefix)
    .describe(TerminalSettings.shape.prefix.description ?? ""),
  mouse: TerminalSettings.shape.mouse.default(usualTerminal.mouse),
};
