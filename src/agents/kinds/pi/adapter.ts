import { fileURLToPath } from "node:url";
import type { Adapter } from "../adapter.js";
import { ruledBox } from "../input-line.js";
import { deleteRows, pastePrompt } from "../keystrokes.js";
import { stepTitle } from "../step-title.js";
import type { PiReport } from "./extension.js";

const extension = fileURLToPath(new URL("./extension.js", import.meta.url));

export const adapter: Adapter = {
  launch: ({ resumeId, forkId, args, mcp }) => ({
    args: [
      "-e",
      extension,
      ...(resumeId ? ["--session", resumeId] : []),
      ...(forkId ? ["--fork", forkId] : []),
      ...args,
    ],
    env: { FLICKMUX_MCP: JSON.stringify(mcp) },
  }),
  translate(payload) {
    const { piSession: sessionId, event } = payload as Partial<PiReport>;
    if (!event) return { signals: [], sessionId };
    if (event.type === "tool") {
      const { id, name, input, status } = event;
      const title = input ? stepTitle(name, input) : "";
      return { signals: [{ type: "step", id, title, status }], sessionId };
    }
    if (event.type !== "prompt") return { signals: [event], sessionId };
    return {
      signals: [event],
      sessionId,
      withContext: (content) => ({ message: { customType: "flickmux", content, display: true } }),
    };
  },
  enter: pastePrompt,
  inputBox(screen) {
    const [first, ...more] = ruledBox(screen).lines;
    if (!first) return null;
    return first.typed === "" && more.length === 0 ? "empty" : "filled";
  },
  readyAtFirstHook: true,
  interruptKeys: "\x1b",
  clearInputKeys: deleteRows,
};
