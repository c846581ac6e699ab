import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtinOutlines, directionsOutline, strokeAlong } from "../src/gestures/outlines.js";
import { Instance } from "./support/instance.js";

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
  expect(readFileSync(`/proc/${client.connection.pid}/maps`, "utf8")).not.toMatch(
    /Release\/flickmux/,
  );
});
