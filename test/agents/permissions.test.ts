import { expect, onTestFinished, test } from "vitest";
import { adapter as claude } from "../../src/agents/kinds/claude/adapter.js";
import { dialogKeys } from "../../src/agents/kinds/codex/dialog.js";
import { OpenRequests } from "../../src/agents/permissions/open-requests.js";
import { requestText, visible } from "../../src/agents/permissions/request-text.js";
import { Screen } from "../../src/screen/screen.js";

test.each([
  ["rm\x1b[2K\r x", "rm<U+001B>[2K<U+000D> x"],
  ["a\u202eb\u2066c\u200bd\u{e0041}", "a<U+202E>b<U+2066>c<U+200B>d<U+E0041>"],
  ["a\u00a0b\u3164c\u2800d\u2028\ud800", "a<U+00A0>b<U+3164>c<U+2800>d<U+2028><U+D800>"],
  ["\tx \\ ", "<tab>x \\<U+0020>"],
  ["e\u0301\u0302\u0303 好 😀", "e\u0301\u0302<U+0303> 好 😀"],
])("%j is shown as %j", (text, shown) => expect(visible(text)).toBe(shown));

test("a request's text has every field, and no line of a value passes for one", () => {
  const input = { command: "ls\n\ndescription: x", unsandboxed: true, paths: ["a"], old: "" };
  expect(requestText({ tool: "Bash", folder: "/p\nq", input })).toBe(
    'Bash in /p<U+000A>q\ncommand:\n    ls\n\n    description: x\nunsandboxed: true\npaths: ["a"]\nold: ""',
  );
  expect(requestText({ tool: "Write", input: { content: "x".repeat(20_000) } })).toBeNull();
});

test("a request is on offer only while the host holds its call, which an older host never does", () => {
  const holds = [];
  const run = { id: "r", hold: (call) => holds.push(call), answer() {} };
  const requests = new OpenRequests(claude, { run, isBlocked: () => true, changed() {} });
  const hook = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: {} };
  requests.onHook(1, claude.translate(hook), false);
  requests.onHook(2, claude.translate(hook), true);
  expect([holds, requests.offered]).toEqual([[2], null]);
  requests.onHold(2, true);
  expect(requests.offered?.id).toBe("r:2");
});

const run = "Would you like to run the following command?\n\nEnvironment: local\n";
const edit =
  "Would you like to make the following edits?\nDescription: Apply proposed file edits\n";
const choices = "› 1. Yes, proceed (y)\n  2. No (esc)\n\n  Press enter to confirm or esc to cancel";
const command = { tool: "Bash", input: { command: "touch a" } };
const patch = { tool: "apply_patch", folder: "/p", input: { command: "*** Add File: a\n+x" } };
const move = { ...patch, input: { command: "*** Update File: a\n*** Move to: 新 的" } };

function screenWith(shown) {
  const screen = new Screen(80, 24);
  onTestFinished(() => screen.dispose());
  screen.write(`\x1b[?25l${shown.replaceAll("\n", "\r\n")}`);
  return screen;
}

test.each([
  ["its command", true, command, `${run}$ touch a\n${choices}`],
  ["a longer command", false, command, `${run}$ touch a; rm b\n${choices}`],
  ["a wider permission", false, command, `${run}Permission rule: network\n$ touch a\n${choices}`],
  ["another command, cut short", false, command, `${run}$ rm\n[… 9 lines] ^a view all\n${choices}`],
  ["other keys", false, command, `${run}$ touch a\n${choices.replace("(y)", "(o)")}`],
  ["a reply that quotes it", false, command, `${run}$ touch a\n${choices}\n› Ask Codex`],
  ["its patch", true, patch, `${edit}Destination: /p/a\n${choices}`],
  ["a patch in another folder", false, patch, `${edit}Destination: /q/a\n${choices}`],
  ["a patch in a subfolder", false, patch, `${edit}Destination: /p/a2/a\n${choices}`],
  [
    "a patch of more files",
    false,
    patch,
    `${edit}Destination: /p/a\nDestination: /p/b\n${choices}`,
  ],
  ["another thread's patch", false, patch, `${edit}Thread: t\nDestination: /p/a\n${choices}`],
  ["its move", true, move, `${edit}Destination: /p/a\nDestination: /p/新\n的\n${choices}`],
  ["a command below its patch", false, patch, `${edit}Destination: /p/a\n${run}$ x\n${choices}`],
])("keys for a Codex dialog with %s: %s", (_, isIts, permission, shown) => {
  expect(dialogKeys(screenWith(shown), permission) !== null).toBe(isIts);
});

test("a dialog that was open before a request came is not that request's", () => {
  const asker = { run: { id: "r" }, screen: screenWith(""), isBlocked: () => true };
  const requests = new OpenRequests({ dialogKeys }, asker);
  const asking = { signals: [], permission: { ...patch, title: "patch" } };
  requests.onHook(1, asking, true);
  asker.screen = screenWith(`${edit}Destination: /p/a\n${choices}`);
  expect(requests.offered?.id).toBe("r:1");
  // All patches have one title, so the end of any other is taken for the end of the first.
  requests.onHook(2, { signals: [{ type: "step", title: "patch", status: "done" }] }, true);
  requests.onHook(3, asking, true);
  expect(requests.offered).toBeNull();
});
