import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, onTestFinished } from "vitest";
import { BUTTON, KEY } from "../../bench/desktop/index.js";
import { openDesktop } from "../support/desktop.js";
import { behaves, type Rig } from "./behaviour.js";
import { Remote } from "./remote.js";

async function rig(): Promise<Rig> {
  const { display, mouse, xtest, probe, key } = await openDesktop();
  // Xvfb's own mouse has three buttons.
  for (const name of ["press", "release"] as const) {
    const own = mouse[name].bind(mouse);
    mouse[name] = (button = BUTTON.right) => (button > 3 ? xtest[name](button) : own(button));
  }
  const child = spawn(process.execPath, [join(import.meta.dirname, "piped-stage.mjs")], {
    env: { ...process.env, DISPLAY: display },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  return {
    stage: new Remote(child.stdout, child.stdin),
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
