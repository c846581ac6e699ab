import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { commented } from "../support/commented-bindings.js";
import { isGone, openPanel, pathOf, shows } from "./rig.js";

const zigzag = "right-down-left-down-right";

async function openGesturePage(options) {
  const panel = await openPanel(options);
  const { page, view, draw } = panel;
  await view("Gestures");
  const pad = page.getByRole("button", { name: "Drawing pad" });
  const { x, y } = await pad.boundingBox();
  return {
    ...panel,
    card: (name) => page.locator(".card", { has: page.getByRole("img", { name, exact: true }) }),
    choose: (label, option) =>
      page.getByRole("combobox", { name: new RegExp(`^${label}`) }).selectOption(option),
    region: (name) => page.getByRole("region", { name }),
    onPad: (shape, scale = 0.4, button = "left") =>
      draw(pathOf(shape, [x + 120, y + 110], scale), button),
    file: () => readFileSync(panel.instance.file("gestures.json"), "utf8"),
  };
}

test("each gesture has a picture and its binding, which can be changed", async () => {
  const { page, card, choose, button, file, instance } = await openGesturePage({
    gestures: "// mine\n{}",
  });
  await shows(card("swipe-right"), "Next agent");
  await shows(card("swipe-up"), "while typing a prompt");
  await shows(card("rocker"), "Not bound");
  // Its way back does not hide its way there, which would make it look like swipe-down.
  const legs = card("up-down").locator("polyline").first();
  expect(await legs.evaluate((line) => line.getBBox().width)).toBeGreaterThan(10);

  await card("swipe-down").click();
  await choose("Action", "keys");
  await page.getByLabel("Shortcuts").fill("ctrl+nothing");
  await button("Save").click();
  await shows(page.getByRole("alert"), "nothing");
  await choose("Action", "run");
  await page.getByLabel("The program").fill("echo\ntwo words");
  await choose("Where", "Anywhere");
  await button("Save").click();
  await shows(card("swipe-down"), "Run echo");
  expect(JSON.parse(file().replace("// mine", "")).bindings).toEqual({
    "swipe-down": { action: "run", command: ["echo", "two words"] },
  });

  await card("circle").click();
  await button("Unbind").click();
  await shows(card("circle"), "Not bound");

  await instance.cli(["bind", "ctrl+circle", "undo"]);
  await shows(card("circle"), "with ctrl");
  await page.getByRole("searchbox").fill("undo");
  await isGone(card("swipe-up"));
  instance.write("gestures.json", "{");
  await shows(page.getByRole("alert"), "last good configuration");
});

test("a binding keeps its options through each action, and a disabled one can be enabled", async () => {
  const options = { target: "drawn", confirmMs: 0, raise: false };
  const circle = { action: "launch", command: ["xterm"], ...options, enabled: false };
  const { page, card, choose, button, file } = await openGesturePage({
    gestures: { bindings: { circle } },
  });
  async function edit(change, expected) {
    await card("circle").click();
    await change();
    await button("Save").click();
    await isGone(page.getByRole("dialog"));
    expect(JSON.parse(file()).bindings.circle).toEqual(expected);
  }
  await shows(card("circle"), "disabled");

  await edit(() => choose("Action", "window"), {
    action: "window",
    window: "close",
    ...options,
    enabled: false,
  });
  await edit(
    async () => {
      await choose("State", "Enabled");
      await choose("Action", "text");
      await page.getByRole("textbox", { name: "Text" }).fill("Grüße\n");
    },
    { action: "text", text: "Grüße\n", ...options },
  );
  await isGone(card("circle").getByText("disabled"));
  await edit(
    async () => {
      await choose("Action", "prompt");
      await page.getByRole("textbox", { name: "Prompt, with" }).fill("Why? {selection}");
      await choose("Agent", "two");
      await choose("Target", "The default");
      await choose("Raise", "Yes");
      await page.getByLabel("Milliseconds").fill("400");
    },
    { action: "prompt", prompt: "Why? {selection}", agent: "two", confirmMs: 400, raise: true },
  );

  const firstPrompt = page.getByRole("textbox", { name: "First prompt" });
  const kept = { confirmMs: 400, raise: true };
  await edit(
    async () => {
      await choose("Action", "agent.new");
      await choose("Of the same kind", "two");
      await choose("Works in", "worktree");
      await firstPrompt.fill("Begin");
    },
    { action: "agent.new", agent: "two", worktree: true, prompt: "Begin", ...kept },
  );
  await edit(
    async () => {
      await choose("Of the same kind", "The active one");
      await choose("Works in", "The project's folder");
      await firstPrompt.fill("");
    },
    { action: "agent.new", ...kept },
  );
  await edit(
    async () => {
      await choose("Action", "agent.close");
      await choose("Agent", "three");
    },
    { action: "agent.close", agent: "three", ...kept },
  );
  await edit(
    async () => {
      await choose("Action", "agent.rename");
      await page.getByLabel("new name").fill("审查");
    },
    { action: "agent.rename", name: "审查", ...kept },
  );
  await edit(
    async () => {
      await choose("Action", "tool");
      await page.getByLabel("The tool's name").fill("lint");
      const box = page.getByLabel("Its arguments as JSON");
      await box.fill('{ "text": ');
      await button("Save").click();
      await box.fill('{ "text": "{selection}" }');
    },
    { action: "tool", tool: "lint", arguments: { text: "{selection}" }, ...kept },
  );
  await edit(() => page.getByLabel("Its arguments as JSON").fill(""), {
    action: "tool",
    tool: "lint",
    ...kept,
  });
  for (const action of ["agent.approve", "workspace.next"])
    await edit(() => choose("Action", action), { action, ...kept });
});

test("Save and Unbind change only what was edited", async () => {
  const { page, card, choose, button, file, instance } = await openGesturePage({
    gestures: commented,
  });
  let expected = commented;
  async function press(name, from = "", to = "") {
    await button(name).click();
    await isGone(page.getByRole("dialog"));
    expected = expected.replace(from, to);
    expect(file()).toBe(expected);
  }
  for (const name of ["swipe-left", "circle", "l-shape"]) {
    await card(name).click();
    await press("Save");
  }

  await card("circle").click();
  await page.getByRole("textbox", { name: /^Argument 2/ }).fill("make\nmake check");
  await press("Save", "make test", "make check");
  await card("swipe-left").click();
  await choose("Action", "undo");
  await press("Save", '"agent.previous"', '"undo"');
  await shows(card("swipe-left"), "Undo");
  await card("swipe-left").click();
  await choose("Binding", "Press alt+Left, in Firefox");
  await page.getByLabel("Shortcuts").fill("f5");
  await press("Save", "alt+Left", "f5");
  await card("swipe-left").click();
  await press("Unbind", ' "undo",', "");

  await card("l-shape").click();
  await instance.cli(["bind", "l-shape", "pause"]);
  await button("Save").click();
  await shows(page.getByRole("alert"), "has changed in gestures.json");
  expect(file()).toContain('"pause"');
});

test("the pad explains a stroke and runs nothing; the last miss is explained", async () => {
  const { page, region, onPad, draw, view, gestures } = await openGesturePage();
  await onPad("swipe-right", 0.8, "right");
  await shows(region("Result"), "Recognised as swipe-right");
  await onPad("swipe-left", 0.2);
  await shows(region("Result"), "40 px long, and a gesture needs 80");
  await shows(region("Last miss"), "None among");
  expect(gestures.items).toEqual([]);

  await view("Terminal");
  await draw(pathOf(zigzag, [400, 150], 0.6));
  await page.getByRole("link", { name: "Why?" }).click();
  await shows(region("Last miss"), "Not recognised");
  await region("Last miss").getByRole("button", { name: "Make it a gesture" }).click();
  await page.getByRole("img", { name: "Sample 1" }).waitFor();
});

test("a gesture is recorded, bound, renamed, used and removed", async () => {
  const { page, card, choose, button, onPad, draw, notice, file, client } = await openGesturePage();
  const recorder = page.getByRole("complementary", { name: "Record a gesture" });
  const sample = (number) => page.getByRole("img", { name: `Sample ${number}` }).waitFor();
  await button("Record a gesture").click();
  await onPad("swipe-left", 0.2);
  await shows(notice, "too short");
  await onPad("up-right-down");
  await sample(1);
  // Drawn outside the pad, it would switch agents at any other time.
  await draw(pathOf("swipe-right"));
  await sample(2);
  await onPad("up-right-down", 0.5);
  await shows(recorder, "Sample 2 is unlike the others");
  await shows(recorder, "could be taken for swipe-right");
  expect((await client.request("state.get", {})).activeAgent).toBe("one");
  await button("Discard sample 2").click();
  await isGone(recorder.locator(".caution"));

  await page.getByLabel("Name").fill("arch");
  await page.keyboard.press("Enter");
  await choose("Action", "agent.switch");
  await choose("Agent", "three");
  await button("Save").click();
  await shows(card("arch"), "Switch to three");
  expect(JSON.parse(file()).gestures.arch).toHaveLength(2);

  await client.request("gestures.bind", { gesture: "ctrl+arch", binding: { action: "undo" } });
  await card("arch").click();
  await button("Rename").click();
  await page.getByLabel("Name, of").fill("circle");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "Another gesture is called circle.");
  await page.getByLabel("Name, of").fill("bow");
  await page.keyboard.press("Enter");
  await shows(card("bow"), "with ctrl");
  expect(file()).not.toContain("arch");

  await draw(pathOf("up-right-down", [400, 500]));
  await shows(notice, "→ three");

  await card("bow").click();
  await button("Remove").click();
  await page
    .getByRole("dialog", { name: "Remove bow?" })
    .getByText("Remove", { exact: true })
    .click();
  await isGone(card("bow"));
  expect(file()).not.toContain("bow");
});

test("the recorder says that gestures are off, and gives them back when the user leaves", async () => {
  const { page, button, onPad, client, gestures } = await openGesturePage();
  const recorder = page.getByRole("complementary", { name: "Record a gesture" });
  const points = pathOf("swipe-right").map(([x, y], index) => [x, y, index * 20]);
  const sample = (number) => page.getByRole("img", { name: `Sample ${number}`, exact: true });
  async function strokesBecome(topic, words) {
    await shows(recorder, words);
    await expect
      .poll(async () => {
        await client.request("stroke.submit", { points });
        return (await gestures.next()).topic;
      })
      .toContain(topic);
  }
  await page.clock.install();
  await button("Record a gesture").click();
  await onPad("up-right-down");
  await strokesBecome("recorded", "Gestures are off");
  await sample(2).waitFor();

  // A headless page never loses the focus by itself.
  await page.evaluate(() => dispatchEvent(new FocusEvent("blur")));
  await strokesBecome("recognized", "Gestures are on again");
  await page.getByLabel("Name").click();
  await strokesBecome("recorded", "Gestures are off");
  await sample(3).waitFor();
  await page.clock.fastForward(61_000);
  await strokesBecome("recognized", "Gestures are on again");
  expect(await sample(3).isVisible()).toBe(true);
});

test("a miss can be taught to the recorded gesture that it was nearest to", async () => {
  const gestures = { strictness: 1, gestures: { box: ["0,0 120,0 120,120 0,120 0,240"] } };
  const { onPad, region, button, notice, file } = await openGesturePage({ gestures });
  await onPad(zigzag, 0.4);
  await shows(region("Result"), "The nearest, box,");
  await button("It was box").click();
  await shows(notice, "now a sample of box");
  await isGone(button("It was box"));
  expect(JSON.parse(file()).gestures.box).toHaveLength(2);
});

test("a built-in is taught from a miss and from the recorder, and forgets", async () => {
  const { page, onPad, card, button, notice, file } = await openGesturePage();
  await onPad("up-right-down");
  await button("It was circle").click();
  await shows(notice, "now a sample of circle");

  await button("Record a gesture").click();
  await onPad("down-left-up");
  await page.getByLabel("Name").fill("l-shape");
  await button("Add to l-shape").click();
  await shows(notice, "Saved l-shape");
  await card("l-shape").click();
  await shows(page.getByRole("dialog"), "built in, taught 1 sample");
  await button("Forget samples").click();
  await button("Forget").click();
  await expect.poll(() => Object.keys(JSON.parse(file()).gestures)).toEqual(["circle"]);
});

test("a command that fails says so, with what it printed last", async () => {
  const command = ["sh", "-c", "echo '<b>no luck'; exit 3"];
  const { draw, notice, prompt } = await openPanel({
    gestures: { bindings: { "swipe-right": { action: "run", command } } },
  });
  await prompt.waitFor();
  await draw(pathOf("swipe-right"));
  await shows(notice.locator(".bad"), "sh exited with code 3:\n<b>no luck");
});
