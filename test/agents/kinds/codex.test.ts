import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { hookSettings } from "../../../src/agents/kinds/codex/settings.js";
import { stepTitle } from "../../../src/agents/kinds/step-title.js";

const hooksAfter = (...given): any => parse(hookSettings(given, "ours").join("\n")).hooks;
const commandsOf = (groups) => groups.map(({ hooks }) => hooks[0].command);
const stopsTrusted = ({ state }) => Object.keys(state).filter((key) => key.includes(":stop:"));

test.each([
  ['hooks.Stop=[{hooks=[{type="command",command="a # hooks="}]}]', "a # hooks="],
  [String.raw`hooks.Stop = [ { hooks = [ { command = 'C:\a "b"' } ] }, ]`, String.raw`C:\a "b"`],
  ['hooks.Stop=[ # hooks = none\r\n{"hooks"=[{command="""it\'s\n好"""}]},\r\n] # end', "it's\n好"],
  [String.raw`hooks={Stop=[{hooks=[{command="\u007f\t"}]}]}`, "\x7f\t"],
])("ours follows the user's hook in %j, and is trusted at its place", (setting, command) => {
  const hooks = hooksAfter(setting);
  expect(commandsOf(hooks.Stop)).toEqual([command, "ours"]);
  expect(stopsTrusted(hooks)).toEqual(["/<session-flags>/config.toml:stop:1:0"]);
});

test("the last setting of an event counts, and other events and the user's own trust stay", () => {
  const hooks = hooksAfter(
    'hooks.Stop=[{hooks=[{command="replaced"}]}]',
    "hooks.Stop=[]",
    'hooks.SessionStart=[{matcher="x",hooks=[{command="kept",timeout=5}]}]',
    'hooks.state={"a.toml:b"={enabled=false}}',
  );
  expect(commandsOf(hooks.Stop)).toEqual(["ours"]);
  expect(hooks.SessionStart).toEqual([{ matcher: "x", hooks: [{ command: "kept", timeout: 5 }] }]);
  expect(hooks.state["a.toml:b"]).toEqual({ enabled: false });
});

test.each(["hooks.Stop=[{", "hooks.Stop=echo", 'hooks.Stop="echo"', "hooks=1", "hooks.state=[]"])(
  "refuses %j",
  (setting) => expect(() => hooksAfter(setting)).toThrow("-c hooks.EVENT=[…]"),
);

test("a patch is named by its files", () => {
  const command =
    "*** Begin Patch\n*** Add File: a b\n+*** Add File: no\n*** Delete File: c\n*** End Patch";
  expect(stepTitle("apply_patch", { command })).toBe("apply_patch: a b, c");
});
