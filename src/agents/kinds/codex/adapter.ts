import type { Adapter } from "../adapter.js";
import { cursorLine, rowsOf } from "../input-line.js";
import { deleteRows, pastePrompt } from "../keystrokes.js";
import { takeOption } from "../options.js";
import { translateSharedHook } from "../shared-hooks.js";
import { dialogKeys } from "./dialog.js";
import { hookSettings, isAboutHooks, mcpSetting } from "./settings.js";
import { folderOf, planOf } from "./transcript.js";

export const adapter: Adapter = {
  launch({ hookCommand, resumeId, forkId, args, folder, mcp }) {
    const { values, rest } = takeOption(args, ["-c", "--config"], isAboutHooks);
    const settings = [...hookSettings(values, hookCommand), mcpSetting(mcp)].flatMap((setting) => [
      "-c",
      setting,
    ]);
    // A fork into a worktree would otherwise ask, and suggest the folder of its original.
    const here = takeOption(args, ["-C", "--cd"]).values.length > 0 ? [] : ["--cd", folder];
    const begin = resumeId ? ["resume", resumeId] : forkId ? ["fork", forkId, ...here] : [];
    // A shared background server would run the hooks without this launch's environment.
    return { args: [...begin, "--no-daemon", ...settings, ...rest] };
  },
  translate(payload) {
    const call = translateSharedHook(payload);
    const { permission } = call;
    if (permission?.tool === "Bash") permission.folder = folderOf(payload, permission);
    const [signal] = call.signals;
    const plan = signal?.type === "reply" ? planOf(payload) : null;
    if (signal?.type !== "reply" || plan === null) return call;
    const text = [signal.text.trim(), plan.trim()].filter(Boolean).join("\n\n");
    return { ...call, signals: [{ ...signal, text }], popupFollows: true };
  },
  enter: pastePrompt,
  inputBox(screen) {
    // Popups hide the cursor.
    const line = cursorLine(screen);
    if (!line) return null;
    if (line.typed === "›" && line.hasPlaceholder) return "empty";
    return rowsOf(screen, "cursor").some((row) => row.startsWith("›")) ? "filled" : null;
  },
  popup(screen) {
    if (!screen.cursorHidden) return null;
    const rows = rowsOf(screen);
    if (!/\benter\b.*\besc\b/i.test(rows.at(-1) ?? "")) return null;
    const firstChoice = rows.findLastIndex((row) => /^[› ] 1\. /.test(row));
    if (firstChoice < 0) return null;
    const title = rows.slice(0, firstChoice).findLast((row) => row.trim());
    return title?.trim() ?? "a question";
  },
  dialogKeys,
  showsBackgroundWork: (screen) =>
    rowsOf(screen).some((row) => /^\s+\d+ background termi/.test(row)),
  interruptKeys: "\x1b",
  clearInputKeys: deleteRows,
};
