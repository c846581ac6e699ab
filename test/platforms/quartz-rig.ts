// The test's end of native/test/fake_quartz. The numbers are those of CGEventTypes.h and Events.h.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BUTTON, Mouse } from "../../bench/desktop/mouse.js";
import { press, release } from "../mouse-hook/process.js";
import { scratchFolder } from "../support/instance.js";
import { spawnStage } from "./remote.js";

export const TYPE = {
  moved: 5,
  rightDragged: 7,
  keyDown: 10,
  keyUp: 11,
  wheel: 22,
  timedOut: 0xfffffffe,
};
export const FIELD = { button: 3, repeat: 8, keyCode: 9, lines: 11, continuous: 88 };
const FLAG = { shift: 0x20000, ctrl: 0x40000, alt: 0x80000 };
export const ESCAPE = { [FIELD.keyCode]: 0x35 };
/** In Quartz's order. */
const BUTTONS = [BUTTON.left, BUTTON.right, BUTTON.middle, BUTTON.back, BUTTON.forward];
/** For left, right and any other button. Each release is its press plus one. */
const [PRESSES, DRAGS] = [
  [1, 3, 25],
  [6, 7, 27],
];

/** The keys that are A, Q, W, 1 and / in the US. */
const CODES = [0x00, 0x0c, 0x0d, 0x12, 0x2c];
/** What they type alone, with Command (1) and with Shift (2). */
const LAYOUTS = {
  us: { 0: "aqw1/", 1: "aqw1/", 2: "AQW!?" },
  french: { 0: "qaz&=", 1: "qaz&=", 2: "QAZ1+" },
  russian: { 0: "фйц1/", 1: "aqw1/", 2: "ФЙЦ!?" },
};

/** What all processes of one Mac share. `env` makes a process one of them. */
export class Mac {
  readonly folder = scratchFolder();
  readonly env = {
    FAKE_MACOS: this.folder,
    NODE_OPTIONS: `--require ${JSON.stringify(resolve("build/fake_quartz.node"))}`,
    PATH: `${this.folder}:/usr/bin:/bin`,
  };

  constructor() {
    this.useLayout("us");
    writeFileSync(this.#file("prompts"), "");
    // It writes in the locale's encoding.
    const script = `case $LC_ALL in *.UTF-8) exec cat "$FAKE_MACOS/clipboard";; esac; echo "?"`;
    writeFileSync(this.#file("pbpaste"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  allow(allowed: boolean) {
    if (allowed) rmSync(this.#file("denied"));
    else writeFileSync(this.#file("denied"), "");
  }

  /** How often the user has been asked for Accessibility. */
  prompts = () => readFileSync(this.#file("prompts")).length;
  copy = (text: string) => writeFileSync(this.#file("clipboard"), text);

  useLayout(name: keyof typeof LAYOUTS) {
    const keys = Object.entries(LAYOUTS[name]).flatMap(([modifiers, row]) =>
      [...row].map((character, at) => `${modifiers} ${CODES[at]} ${character.charCodeAt(0)}`),
    );
    writeFileSync(this.#file("layout"), [name, ...keys].join("\n"));
  }

  #file(name: string) {
    return join(this.folder, name);
  }
}

/** A window, for `arrange`. native/test/fake_quartz/applications.h lists the traits. */
export const appWindow = (id: number, application: string, more = {}) => ({
  id,
  process: id,
  application,
  title: `${application} – окно`,
  ...{ selection: "", traits: "", layer: 0, x: 0, y: 0, width: 700, height: 700 },
  ...more,
});

export async function rig(
  mac = new Mac(),
  stage = spawnStage("quartz-stage.mjs", { ...mac.env, FLICKMUX_HOME: mac.folder }),
) {
  const hand = { x: 0, y: 0, flags: 0 };
  const down = new Set<number>();
  const send = (type: number, fields = {}) => stage.call("send", { ...hand, type, fields });
  const ofButton = (types: number[], button: number, offset = 0) =>
    send(types[Math.min(button, 2)] + offset, { [FIELD.button]: button });
  const act = async (command: string) => {
    const [first, second] = command.split(" ").slice(-2).map(Number);
    if (command.startsWith("move")) {
      Object.assign(hand, { x: first, y: second });
      return down.size > 0 ? ofButton(DRAGS, Math.min(...down)) : send(TYPE.moved);
    }
    const button = BUTTONS.indexOf(first);
    if (button < 0) {
      return second && send(TYPE.wheel, { [FIELD.lines]: first === BUTTON.wheelUp ? 1 : -1 });
    }
    down[second ? "add" : "delete"](button);
    return ofButton(PRESSES, button, 1 - second);
  };
  const buttons = [];
  return {
    mac,
    stage,
    /** From front to back. The first ordinary one has the focus. */
    arrange: (...windows) =>
      stage.call("arrange", windows, windows.find(({ layer }) => layer === 0).process),
    send,
    mouse: new Mouse({ send: act }, "mouse"),
    types: async () => (await stage.call("take")).map(({ type }) => type),
    async key(name: string, pressed: boolean) {
      if (name === "escape") await send(pressed ? TYPE.keyDown : TYPE.keyUp, ESCAPE);
      else hand.flags += pressed ? FLAG[name] : -FLAG[name];
    },
    async take(count: number) {
      while (buttons.length < count) {
        for (const { type, button, x, y } of await stage.call("take")) {
          if (PRESSES.includes(type)) buttons.push(press(BUTTONS[button], x, y));
          if (PRESSES.includes(type - 1)) buttons.push(release(BUTTONS[button], x, y));
        }
      }
      return buttons.splice(0, count);
    },
  };
}

export const platform = { backend: "quartz", lacks: ["overlay", "paste", "dock"], rig };
