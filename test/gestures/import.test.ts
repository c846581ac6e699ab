// The files in fixtures/import are made up. Boost 1.74 wrote the two archives.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { seeded } from "../../bench/recognition/random.js";
import { arc, draw, polyline, randomCurve } from "../../bench/recognition/synthetic.js";
import { parseGestures } from "../../src/config/gestures.js";
import { disable, enable } from "../../src/gestures/enabling.js";
import { merge } from "../../src/gestures/import/merge.js";
import { splitCommand } from "../../src/gestures/import/mouse-actions.js";
import { toolOf } from "../../src/gestures/import/tools.js";
import { Library } from "../../src/gestures/library.js";
import { unpack } from "../../src/protocol/strokes.js";
import { scratchFolder } from "../support/instance.js";

const fixture = (name) => readFileSync(`test/fixtures/import/${name}`, "utf8");
const actions = fixture("actions-0.5.6");

/** Makes an edit to a gestures.json that holds `before`. */
function edited(before, edit) {
  const file = join(scratchFolder(), "gestures.json");
  writeFileSync(file, typeof before === "string" ? before : JSON.stringify(before));
  const library = new Library(file);
  const result = edit(library);
  return { ...result, text: library.text, config: parseGestures(file, library.text) };
}

async function imported(text, before: unknown = "", force = false) {
  const findings = (await toolOf("theirs", text).load()).read("theirs", text);
  return edited(before, (library) => merge(library, findings, force));
}

/** Each binding as one line. */
const summary = (bindings) =>
  Object.entries(bindings).flatMap(([key, list]) =>
    list.map((one) => {
      const what = one.keys ?? one.text ?? one.window ?? one.command?.join("|") ?? one.action;
      const parts = [`${key}:`, what, one.class && `@${one.class}`, one.enabled === false && "off"];
      return parts.filter(Boolean).join(" ");
    }),
  );
const reasons = (left) => Object.fromEntries(left.map(({ name, reason }) => [name, reason]));

const along = (curve) =>
  Array.from({ length: 41 }, (_, index) => curve(index / 40).map((value) => value * 500)).flat();
const mouseActions = (...shapes) =>
  JSON.stringify({
    shape_button: "Right",
    bindings: shapes.map(([comment, shapes_xy, modifiers = []], index) => ({
      comment,
      cmd_str: `program${index}`,
      event: { button: "Right", shapes_xy, modifiers },
    })),
  });
const zed = [0, 0, 900, 0, 0, 900, 900, 900];

describe("easystroke", () => {
  test("actions, applications and groups arrive, and the rest is listed", async () => {
    const { bindings, left } = await imported(actions);
    expect(summary(bindings)).toEqual([
      "swipe-left: alt+Left off",
      "down-left: ctrl+w",
      "down-left: ctrl+shift+w @xterm",
      "down-left: ctrl+shift+w @kitty",
      `terminal-offnen: sh|-c|echo 'it  ran' > "$HOME/ran" off`,
      "text: Grüße,\n 2 世界  off",
      "ctrl+terminal-offnen: super+F8",
      "shift+circle: F5",
      "rocker: ctrl+shift+Tab",
      "ctrl+wheel-up: VolumeUp",
      "up-left: pause",
      "save: ctrl+s @gedit",
    ]);
    expect(bindings.text[0]).toMatchObject({ label: "Подпись", target: "drawn" });
    const because = (text) => expect.stringContaining(text);
    expect(reasons(left)).toEqual({
      Back: because("bound to agent.previous"),
      Save: because("no stroke"),
      Click: because("plain click"),
      "Side button": because("mouse button 8"),
      Hold: because("holding still"),
      "Stroke and click": because("ends with a click"),
      Scroll: because("like Scroll"),
      Ignore: because("like Ignore"),
      "Middle click": because("like Button"),
      Restore: because("like Unminimize"),
      "Calculator key": because("0x1008ff1d"),
      Unnamed: because("no command"),
      "Подпись (xterm)": because("off in xterm"),
      Games: because("no application"),
    });
  });

  test("a file of an old Boost and an old easystroke, whose strokes have no modifiers", async () => {
    const old = `22 serialization::archive 6 0 3 0 1 0 0 0 0 0 0 1 0 0 0 5 1 0
0 0 1 1 0
1 0 0 1 1 0 1 10 1 4
2 0 0 3 1 0 1 0 1 0 0 1 0 0 0 0 0 1 14 7 SendKey 1 1
3 1 0
4 0 0 4 43 0 4 More 7 Default 0 0 0 1 0 0 0 1 0 5
0`;
    expect(summary((await imported(old)).bindings)).toEqual(["up-right: ctrl++"]);
  });

  test("Windows line endings change nothing, though lengths count bytes", async () => {
    expect((await imported(actions.replaceAll("\n", "\r\n"))).text).toBe(
      (await imported(actions)).text,
    );
  });

  test("a file that is cut anywhere, or edited, is refused with the place", async () => {
    const { read } = await toolOf("theirs", actions).load();
    for (let end = 30; end < actions.length - 4; end += 7)
      expect(() => read("theirs", actions.slice(0, end))).toThrow(
        /^theirs: at byte \d+: .*(short|damaged)/,
      );
    expect(() => read("theirs", actions.replace("9 Close tab", "9 Close that"))).toThrow("damaged");
    expect(() => read("theirs", actions.replace("4 Misc", "4 Mist"))).toThrow(
      '"Mist" is no action',
    );
    expect(() => read("theirs", "22 serialization::archive 18 0 0 1")).toThrow("not easystroke's");
  });

  test("the exceptions in its preferences join the user's", async () => {
    const before = { exclude: ["Blender", { title: "Game" }] };
    const { config, left } = await imported(fixture("preferences-0.5.5"), before);
    expect(config.exclude).toEqual([
      { class: "Blender" },
      { title: "Game" },
      { class: "VirtualBox Machine" },
    ]);
    expect(reasons(left).gimp).toContain("one trigger");
  });
});

describe("mouse-actions", () => {
  test("every form of shape and command arrives, disabled", async () => {
    const { bindings, left, gestures } = await imported(fixture("mouse-actions.json"));
    expect(summary(bindings)).toEqual([
      'z-note-the-time: touch|two words|--x="a b" off',
      "ctrl+super+z-note-the-time: xterm off",
      "xdotool-key-ctrl-v: xdotool|key|ctrl+v off",
      "up-right: wmctrl|-s|1 off",
      "swipe-right: wmctrl|-s|2 off",
    ]);
    expect(gestures).toEqual(["z-note-the-time", "xdotool-key-ctrl-v"]);
    expect(left.map(({ name }) => name)).toEqual([
      "Corner",
      "Zoom",
      "xdotool key alt+Tab",
      "With AltGr",
      "A dot",
      "Next desktop",
    ]);
  });

  test.each([
    ["  one \t two ", ["one", "two"]],
    [`say "it's" '' "a \\"b\\""`, ["say", "it's", "", 'a "b"']],
    [`x --to='a b' "k"="v"`, ["x", "--to='a b'", '"k"="v"']],
    ["it's a\\ b $HOME", ["it", "s", "a\\", "b", "$HOME"]],
  ])("%j is split its way", (line, words) => expect(splitCommand(line)).toEqual(words));

  test("a wrong value is reported at its line", async () => {
    await expect(
      imported('{"shape_button": "Right",\n"bindings": [{"event": 1}]}'),
    ).rejects.toThrow("theirs:2:24: bindings.0.event:");
  });
});

describe("Gesturefy", () => {
  const inFirefox = (bindings) => {
    const of = (suffix) =>
      summary(bindings).flatMap((line) => (line.endsWith(suffix) ? line.replace(suffix, "") : []));
    expect(of(" @firefox-esr")).toEqual(of(" @firefox"));
    expect(summary(bindings)).toHaveLength(2 * of(" @firefox").length);
    return of(" @firefox");
  };

  test("patterns, the rocker and the wheel become Firefox's, beside the defaults", async () => {
    const { bindings, left, config } = await imported(fixture("gesturefy-3.json"));
    expect(inFirefox(bindings)).toEqual([
      "swipe-left: alt+Left",
      "l-shape: ctrl+w",
      "up-down: ctrl+shift+r",
      "minimise: minimise",
      "restore-tab: ctrl+shift+t",
      "rocker: alt+Left",
      "wheel-up: ctrl+PageUp",
      "wheel-down: ctrl+PageDown",
    ]);
    expect(config.bindings.get("swipe-left")[0]).toEqual({ action: "agent.previous" });
    expect(left.map(({ name }) => name)).toEqual([
      "Close Tab",
      "Restore Tab",
      "Dark page",
      "Rocker: right click",
      "Excluded sites (1)",
    ]);
  });

  test("version 2's letters become directions", async () => {
    const { bindings, left } = await imported(fixture("gesturefy-2.json"));
    expect(inFirefox(bindings)).toEqual([
      "swipe-right: alt+Right",
      "up-left: ctrl+shift+r",
      "right-down-left-up-right: ctrl+n",
      "down-right-up: ctrl+plus",
    ]);
    expect(reasons(left)["Wheel gestures"]).toContain("another button");
  });
});

describe("shapes", () => {
  test("one that the user has is used, whatever they call it", async () => {
    const before = { gestures: { mine: ["0,0 200,0 0,200 200,200"], back: "down-left" } };
    const file = mouseActions(["Z", [zed]], ["J", [[500, 0, 500, 500, 0, 500]]]);
    const { bindings, config } = await imported(file, before);
    expect(Object.keys(bindings)).toEqual(["mine", "back"]);
    expect([...config.gestures.keys()]).toEqual(["mine", "back", "up-down"]);
  });

  test("of two actions on one gesture, the second is listed", async () => {
    const file = mouseActions(
      ["One way", [along(arc(-90, 360))]],
      ["Back", [along(arc(-90, -360))]],
    );
    const { bindings, left, gestures } = await imported(file, { bindings: { circle: null } });
    expect([bindings.circle.length, gestures]).toEqual([1, []]);
    expect(left).toEqual([
      { name: expect.any(String), reason: expect.stringMatching(/is circle/) },
    ]);
  });

  test("of those two, the one that an earlier import bound keeps the gesture", async () => {
    const before = {
      gestures: { z: ["0,0 200,0 0,200 200,200"] },
      bindings: { z: { action: "launch", command: ["program1"] } },
    };
    const { bindings, left } = await imported(mouseActions(["A", [zed]], ["B", [zed]]), before);
    expect(summary(bindings)).toEqual(["z: program1"]);
    expect(reasons(left)).toEqual({ A: 'it is z here, and so is "B"' });
  });

  test("a sample that is a built-in is left out of the recording", async () => {
    const file = mouseActions(["Mixed", [zed, [0, 0, 0, 900], [0, 900, 800, 0, 1600, 900]]]);
    const { config, left } = await imported(file);
    expect(config.gestures.get("mixed")).toHaveLength(2);
    expect(reasons(left).Mixed).toContain("1 of its samples");
  });

  test.each([
    ["Ünïcode — ßtraße!", "unicode-sstrasse"],
    ["打开终端", "program0"],
    ["circle", "circle-2"],
    ["Rocker", "rocker-2"],
    ["Up left", "up-left-2"],
    ["__proto__", "proto"],
    ["constructor", "constructor"],
    [`${"long ".repeat(15)}1234😀`, "long-long-long-long-long-long"],
  ])("%j is named %s", async (comment, name) => {
    const file = mouseActions([comment, [zed]]);
    const first = await imported(file);
    expect(first.gestures).toEqual([name]);
    expect(first.bindings[name][0].label.isWellFormed()).toBe(true);
    expect((await imported(file, first.text)).text).toBe(first.text);
  });

  test("many long samples are thinned", async () => {
    const curve = polyline([0, 0], [900, 0], [0, 900], [900, 900]);
    const long = Array.from({ length: 2000 }, (_, index) => curve(index / 1999)).flat();
    const { config, left } = await imported(mouseActions(["Z", Array(12).fill(long)]));
    const points = config.gestures.get("z").map((sample) => sample.split(" ").length);
    expect(points).toEqual(Array(10).fill(65));
    expect(reasons(left).Z).toContain("first 10");
  });

  test("among many that look alike, each is bound or listed, and a second import changes nothing", async () => {
    const random = seeded(1);
    const shapes = Array.from({ length: 60 }, (_, index) => {
      const curve = randomCurve(random);
      const sample = () => unpack(draw(curve, random)).flatMap((point) => point.slice(0, 2));
      return [
        `Shape ${index}`,
        Array.from({ length: 1 + (index % 3) }, sample),
        index % 2 ? ["Alt"] : [],
      ];
    });
    const first = await imported(mouseActions(...shapes));
    const bound = Object.values(first.bindings).flatMap((list) => list.map(({ label }) => label));
    expect(new Set([...bound, ...first.left.map(({ name }) => name)]).size).toBe(60);
    expect(bound.length).toBeGreaterThan(45);
    expect((await imported(mouseActions(...shapes), first.text)).text).toBe(first.text);
  });

  test("more than 1,000 actions are refused", async () => {
    const file = mouseActions(...Array(1001).fill(["Z", [zed]]));
    await expect(imported(file)).rejects.toThrow("more than 1000 actions");
  });
});

describe("bindings that are there already", () => {
  const actionsOf = ({ config }, key) => summary({ [key]: config.bindings.get(key) });

  test.each(["actions-0.5.6", "preferences-0.5.5", "mouse-actions.json", "gesturefy-3.json"])(
    "a second import of %s changes nothing, and says the same",
    async (name) => {
      const first = await imported(fixture(name));
      expect(await imported(fixture(name), first.text)).toEqual(first);
    },
  );

  test("the user's is replaced only by force, and its neighbours and comments stay", async () => {
    const before = `{ "bindings": {
      "down-left": [
        { "action": "undo", /* mine */ "class": "emacs" },
        "agent.next"
      ],
      "swipe-left": { "action": "undo" /* also mine */, "class": "emacs" }
    } }`;
    await expect(imported(actions, before)).rejects.toThrow('"down-left" is already bound');
    const forced = await imported(actions, before, true);
    expect(actionsOf(forced, "down-left").slice(0, 2)).toEqual([
      "down-left: undo @emacs",
      "down-left: ctrl+w",
    ]);
    expect(forced.text).toMatch(/\/\* mine \*\/[\s\S]*\/\* also mine \*\//);
  });

  test("a default gives way only to force, at the import or later", async () => {
    const first = await imported(actions);
    expect(actionsOf(first, "swipe-left")).toEqual([
      "swipe-left: agent.previous",
      "swipe-left: alt+Left off",
    ]);
    const enabling = (force) => edited(first.text, (it) => enable(it, "swipe-left", { force }));
    expect(() => enabling(false)).toThrow("already bound to agent.previous");
    for (const after of [enabling(true), await imported(actions, first.text, true)])
      expect(actionsOf(after, "swipe-left")).toEqual(["swipe-left: alt+Left"]);
  });

  test("what the user turned on or off stays so through another import", async () => {
    const first = await imported(actions);
    const { text } = edited(first.text, (library) => {
      enable(library, "terminal-offnen", {});
      disable(library, "down-left", { class: "XTerm" });
    });
    const again = await imported(actions, text);
    expect(again.text).toBe(text);
    expect(summary(again.bindings).filter((line) => line.endsWith(" off"))).toEqual([
      "swipe-left: alt+Left off",
      "down-left: ctrl+shift+w @xterm off",
      "text: Grüße,\n 2 世界  off",
    ]);
  });
});
