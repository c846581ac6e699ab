import { describe } from "vitest";
import { BUTTON, KEY } from "../../bench/desktop/index.js";
import { openDesktop } from "../support/desktop.js";
import { behaves, type Rig } from "./behaviour.js";
import { spawnStage } from "./remote.js";

async function rig(): Promise<Rig> {
  const { display, mouse, xtest, probe, key } = await openDesktop();
  // Xvfb's own mouse has three buttons.
  for (const name of ["press", "release"] as const) {
    const own = mouse[name].bind(mouse);
    mouse[name] = (button = BUTTON.right) => (button > 3 ? xtest[name](button) : own(button));
  }
  return {
    stage: spawnStage("piped-stage.mjs", { DISPLAY: display }),
    mouse,
    key: (name, down) => key(KEY[name], down),
    async take(count) {
      const events = [];
      while (events.length < count) {
        events.push(...(await probe.take(1)).filter(({ type }) => !type.startsWith("key")));
      }
      return events;
    },
  };
}

describe("x11", () => behaves({ backend: "x11", lacks: [], rig }));
describe("uiohook on X11", () => behaves({ backend: "uiohook", lacks: ["swallow"], rig }));
