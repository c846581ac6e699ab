import { expect, test } from "vitest";
import { Screen } from "../../../src/screen/screen.js";
import { openTerminal } from "../../support/terminal.js";
import { cliKinds } from "../rig/clis.js";
import { openRig } from "../rig/index.js";

const size = { cols: 100, rows: 30 };

/** All that a person could tell of the agent's part of a screen. */
function look({ terminal, cursorHidden, sgrMouse }: Screen) {
  const { active } = terminal.buffer;
  const rows = Array.from({ length: size.rows - 1 }, (_, y) =>
    Array.from({ length: size.cols }, (_, x) => {
      const cell = active.getLine(active.baseY + y).getCell(x);
      const text = cell.getChars().trim();
      const ink = text ? `${cell.getFgColor()} ${!!cell.isBold()}` : "";
      return `${text}|${cell.getWidth()}|${ink}|${cell.getBgColor()}`;
    }).join(),
  );
  const { mouseTrackingMode, bracketedPasteMode } = terminal.modes;
  const cursor = cursorHidden ? null : [active.cursorX, active.cursorY];
  return { rows, cursor, mouseTrackingMode, sgrMouse, bracketedPasteMode };
}

test.each(cliKinds)(
  "%s looks the same in the terminal after a switch away and back",
  async (kind) => {
    const other = kind === "pi" ? "claude" : "pi";
    const { instance, client, turn } = await openRig(kind, { others: [other] });
    const terminal = openTerminal(instance, [], size);
    await terminal.shows("[1 ");
    await turn();
    terminal.type("未发送");
    await terminal.shows("未发送");

    terminal.type("\x1dn");
    await terminal.until(() => !terminal.screen.text().includes("未发送"));
    terminal.type("\x1dp");
    await terminal.shows("未发送");

    // The CLIs redraw by themselves now and then, so both sides are read afresh until they agree.
    await expect
      .poll(async () => {
        const { data } = await client.request("terminal.read", { agent: kind, format: "ansi" });
        const drawn = new Screen(size.cols, size.rows - 1);
        drawn.write(data);
        expect(look(terminal.screen)).toEqual(look(drawn));
        return terminal.screen.text();
      })
      .toContain('"好" & <b>');
  },
);
