import { expect, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { openDesktop } from "../support/desktop.js";
import { Instance } from "../support/instance.js";
import { runMainJob } from "../support/main-job.js";

test("a swipe reaches Python and switches the terminal, and the window gets only clicks", async () => {
  await runMainJob();
});

test("a service that began with no display gains the one that `start` is run on", async () => {
  const { display, mouse } = await openDesktop();
  const instance = new Instance();
  const { nextEvent } = await instance.serve();
  const { input } = await instance.json(["start"], { env: { DISPLAY: display } });
  expect(input.backend).toBe("x11");

  await mouse.draw(line([600, 400], [200, 400]));
  expect((await nextEvent("agent.switched")).agentId).toBe("three");
});

test("the uiohook back end switches agents too", async () => {
  const { display, mouse } = await openDesktop();
  const instance = new Instance({ env: { DISPLAY: display }, gestures: { backend: "uiohook" } });
  const { client, nextEvent } = await instance.serve();
  expect((await client.request("state.get", {})).input.backend).toBe("uiohook");

  await mouse.draw(line([200, 400], [600, 400]));
  expect((await nextEvent("agent.switched")).agentId).toBe("two");
});
