import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { builtinOutlines, directionsOutline, strokeAlong } from "../../src/protocol/outlines.js";
import { commented } from "../support/commented-bindings.js";
import { Instance } from "../support/instance.js";

const builtin = (name) => strokeAlong(builtinOutlines.get(name));
const hook = strokeAlong(directionsOutline("up-right-down"));

test("a tried stroke is explained, and neither acts nor counts as drawn", async () => {
  const { client } = await new Instance().serve();
  const trial = await client.request("stroke.try", { points: builtin("swipe-right") });
  expect([trial.verdict, trial.candidates[0].name]).toEqual(["recognized", "swipe-right"]);
  expect((await client.request("stroke.try", { points: hook.slice(0, 2) })).verdict).toBe(
    "too-short",
  );
  expect((await client.request("strokes.recent", {})).strokes).toEqual([]);
});

test("a gesture is reviewed, saved, bound, used and removed, and comments stay", async () => {
  const instance = new Instance({ gestures: "// mine\n{}\n" });
  const { client, nextEvent } = await instance.serve();
  const listed = async () =>
    (await client.request("gestures.list", {})).gestures.find(({ name }) => name === "arch");

  expect(
    await client.request("gestures.review", {
      name: "arch",
      strokes: [hook, builtin("circle"), hook],
    }),
  ).toEqual({ lookAlike: "circle", odd: 1 });
  await client.request("gestures.save", { name: "arch", strokes: [hook, hook] });
  await expect(client.request("gestures.save", { name: "arch", strokes: [hook] })).rejects.toThrow(
    "exists",
  );
  await expect(
    client.request("gestures.bind", { gesture: "arch", binding: { action: "agent.switch" } }),
  ).rejects.toMatchObject({ code: "invalid_payload" });
  const binding = { action: "agent.switch", agent: "three" };
  await client.request("gestures.bind", { gesture: "arch", binding });
  expect(await listed()).toMatchObject({
    samples: 2,
    removable: true,
    bindings: [{ key: "arch", label: "Switch to three", binding }],
  });

  await client.request("stroke.submit", { points: hook });
  expect((await nextEvent("gesture.handled")).payload).toMatchObject({
    message: "→ three",
    undoable: true,
  });

  await client.request("gestures.unbind", { gesture: "arch" });
  expect((await listed()).bindings).toEqual([]);
  await client.request("gestures.remove", { name: "arch" });
  expect(await listed()).toBeUndefined();
  expect(readFileSync(instance.file("gestures.json"), "utf8")).toContain("// mine");
  const maps = readFileSync(`/proc/${client.connection.pid}/maps`, "utf8");
  expect(new Set(maps.match(/(?<=Release\/)flickmux.*/g))).toEqual(new Set(["flickmux_heap.so"]));
});

test("samples saved under a built-in's name add to it", async () => {
  const { client } = await new Instance().serve();
  const verdicts = () =>
    Promise.all(
      [hook, builtin("circle")].map(async (points) => {
        const { verdict, candidates } = await client.request("stroke.try", { points });
        return verdict === "recognized" && candidates[0].name;
      }),
    );
  const listed = async () =>
    (await client.request("gestures.list", {})).gestures.find(({ name }) => name === "circle");
  const before = await listed();

  await client.request("gestures.save", { name: "circle", strokes: [hook] });
  expect(await verdicts()).toEqual(["circle", "circle"]);
  const origin = "built in, taught 1 sample";
  expect(await listed()).toEqual({ ...before, builtin: true, origin, samples: 1, removable: true });

  await client.request("gestures.remove", { name: "circle" });
  expect(await verdicts()).toEqual([false, "circle"]);
  expect(await listed()).toEqual(before);
});

describe("an edit changes only what was edited", () => {
  /** Checks that `edit` turns `from` into `to` in the file, and then puts the file back. */
  function checker(instance) {
    return async (edit, from, to) => {
      await edit;
      const text = readFileSync(instance.file("gestures.json"), "utf8");
      expect(text).toBe(commented.replace(from, to));
      instance.write("gestures.json", commented);
    };
  }

  test("through the protocol", async () => {
    const instance = new Instance({ gestures: commented });
    const { client } = await instance.serve();
    const changes = checker(instance);
    const { gestures } = await client.request("gestures.list", {});
    const listed = (gesture) =>
      gestures.find(({ name }) => name === gesture).bindings.map(({ binding }) => binding);
    const [general, typing] = listed("swipe-left");
    const bind = (binding, more) =>
      client.request("gestures.bind", { gesture: "swipe-left", binding, ...more });
    const unbind = (only) => client.request("gestures.unbind", { gesture: "swipe-left", only });

    await changes(bind({ action: "undo" }), '"agent.previous"', '"undo"');
    await changes(
      bind({ ...typing, focus: "window" }, { replacing: typing }),
      '"input"',
      '"window"',
    );
    const longer = { ...listed("circle")[0], timeoutSeconds: 9 };
    await changes(bind(longer, { gesture: "circle" }), ": 0,", ": 9,");
    await changes(unbind(general), ' "agent.previous",', "");

    await expect(bind({ action: "undo" }, { replacing: typing })).rejects.toThrow(
      "another binding",
    );
    await expect(bind(general, { replacing: { action: "undo" } })).rejects.toThrow("has changed");
    await expect(unbind({ action: "undo" })).rejects.toThrow("has changed");
    await changes(unbind(), /\[\n.*?\n {4}\]/s, "null");
  });

  test("from the command line", async () => {
    const instance = new Instance({ gestures: commented });
    const changes = checker(instance);
    const cli = (line) => instance.cli(line.split(" "));
    await changes(
      cli("bind swipe-left keys f5 --class firefox"),
      /alt.*Firefox/,
      'f5", "class": "firefox',
    );
    await changes(cli("unbind swipe-left --focus input"), /\n.*panel.submit.*/, "");
    expect((await cli("unbind circle --general")).stderr).toContain("no binding with just those");

    await cli("bind circle undo --title vim");
    const text = readFileSync(instance.file("gestures.json"), "utf8");
    expect(text.match(/\/\/.*/g)).toEqual(commented.match(/\/\/.*/g));
    const { gestures } = await instance.json(["gestures"]);
    expect(gestures.find(({ name }) => name === "circle").bindings).toMatchObject([
      { action: "run", focus: "window" },
      { action: "undo", title: "vim" },
    ]);
  });
});
