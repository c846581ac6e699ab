import { expect, test } from "vitest";
import { Desk } from "../../src/frontends/terminal/desk.js";
import { InputOrder } from "../../src/frontends/terminal/input-order.js";
import { Travel } from "../../src/frontends/terminal/travel.js";
import { refuse } from "../../src/protocol/errors.js";

test("a terminal whose move is refused half way goes back, and takes input again", async () => {
  const tty = { size: () => ({ cols: 80, rows: 24 }), write() {}, detach() {} };
  const desk = new Desk({ options: { workspace: "/app" } }, tty, undefined);
  const order = new InputOrder(
    () => undefined,
    tty.detach,
    () => {},
  );
  order.setAway(false);
  const shown: string[] = [];
  const travel = new Travel(desk, order, async () => {
    if (desk.workspace === "box:/gone") refuse("On box: it is gone.");
    shown.push(desk.workspace);
  });
  await travel.to("box:/gone");
  expect([shown, desk.notices.text, order.isIdle]).toEqual([["/app"], "On box: it is gone.", true]);
});
