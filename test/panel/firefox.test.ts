import { expect, test } from "vitest";
import { openPanel, pathOf, shows } from "./rig.js";

test("the main paths work in Firefox", async () => {
  const ui = await openPanel({ browser: "firefox" });
  const { page, terminal, tab, send, view, draw, notice, stateWhere } = ui;
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");

  await tab("three").click();
  await shows(terminal, "I am three");
  await page.locator(".xterm-screen").click();
  await page.keyboard.type("typed here\n");
  await shows(terminal, "typed here\ntyped here");

  await draw(pathOf("swipe-left"));
  await shows(notice, "two");
  await stateWhere(({ activeAgent }) => activeAgent === "two");
  await send("你好 fox");
  await shows(terminal, "two: 你好 fox");

  await view("Trace");
  await shows(page.getByRole("article"), "two: 你好 fox");

  await view("Gestures");
  const { x, y } = await page.getByRole("button", { name: "Drawing pad" }).boundingBox();
  await draw(pathOf("swipe-right", [x + 60, y + 110], 0.8), "left");
  await shows(page.getByRole("region", { name: "Result" }), "Recognised as swipe-right");
});
