import { fileURLToPath } from "node:url";
import type { Adapter, HookCall } from "../../kinds/adapter.js";
import { ruledBox } from "../../kinds/input-line.js";
import { paste } from "../../kinds/keystrokes.js";
import type { Driver, DriverContext, DriverListener, Origin } from "../driver.js";
import { CodingDriver } from "../terminal/coding-driver.js";
import type { ChatReport, ChatSettings } from "./settings.js";

const program = fileURLToPath(new URL("../../../chat/main.js", import.meta.url));

/** A `model` or `acp` agent. It runs in the chat program, which is driven as any coding agent is. */
export function chatDriver(context: DriverContext, origin: Origin): Driver {
  const { definition, conversation } = context;
  let lastWords: string | undefined;
  const adapter: Adapter = {
    launch({ resumeId, mcp, privateFile }) {
      const rounds = resumeId ? conversation.lastRounds() : [];
      const attachments = resumeId ? conversation.lastAttachments() : [];
      const settings: ChatSettings = { definition, resumeId, rounds, attachments, mcp };
      return {
        command: process.execPath,
        args: [program, privateFile],
        files: { [privateFile]: JSON.stringify(settings) },
      };
    },
    translate(payload): HookCall {
      const report = payload as ChatReport;
      const { signals, sessionId, permission, spending } = report;
      lastWords = report.lastWords;
      return { signals, sessionId, permission, spending, withContext: (text) => text };
    },
    hookAnswer: (allow) => allow,
    enter: paste,
    inputBox(screen) {
      const [first] = ruledBox(screen).lines;
      if (!first) return null;
      return first.hasPlaceholder ? "empty" : "filled";
    },
    // Esc, in the form that cannot be the start of another key.
    interruptKeys: "\x1b[27u",
    takesRepeatedInterrupts: true,
    clearInputKeys: "\x15",
  };
  const listener: DriverListener = {
    ...context.listener,
    exit: (reason, code, lost) => context.listener.exit(lastWords ?? reason, code, lost),
  };
  return new CodingDriver({ ...context, listener }, origin, adapter);
}
