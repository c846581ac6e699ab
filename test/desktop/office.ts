// The whole service under openbox, with real xterms to act on.
import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { launch, PATIENT, run, startOpenbox } from "../mouse-hook/programs.js";
import { Instance } from "../support/instance.js";

/** Places that the windows of `openXterm` cover, and one that none does. */
const places = { left: [20, 60], right: [660, 60], nowhere: [20, 600] } as const;
type Place = keyof typeof places;

export async function openOffice(gestures, { layout = [], variables = {}, ...options }: any = {}) {
  const desktop = await startOpenbox();
  if (layout.length > 0) run(desktop, "setxkbmap", layout);
  const env = { DISPLAY: desktop.display, ...variables };
  const instance = new Instance({ env, gestures: { cooldownMs: 0, ...gestures }, ...options });
  const service = await instance.serve();
  const handled = async () => (await service.nextEvent("gesture.handled")).payload;
  const property = (...args) => run(desktop, "xprop", args);
  const focusedId = () => Number(/0x\w+/.exec(property("-root", "_NET_ACTIVE_WINDOW"))?.[0]);
  const path = (place: Place, way = "right") => {
    const [x, y] = places[place].map((at) => at + 160);
    const [dx, dy] = { right: [120, 0], left: [-120, 0], up: [0, -120], down: [0, 120] }[way];
    return line([x, y - 40], [x + dx, y - 40 + dy]);
  };
  let opened = 0;

  /** Resolves once it has the focus. By default it keeps all that is typed into it. */
  async function openXterm(name: string, place: Place, script?: string, more = {}) {
    const file = instance.file(`xterm-${++opened}`);
    const keep = `stty raw -echo; exec cat > ${file}`;
    const [x, y] = places[place];
    const { child } = launch(
      desktop,
      "xterm",
      [
        ...["-class", name, "-T", `The ${name}`, "-geometry", `80x24+${x}+${y}`],
        ...["-e", "sh", "-c", `echo $WINDOWID > ${file}.id; ${script ?? keep}`],
      ],
      { ...instance.env, ...more },
    );
    const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
    await expect.poll(() => read(`${file}.id`), PATIENT).toMatch(/\n/);
    if (!script) await expect.poll(() => existsSync(file), PATIENT).toBe(true);
    const id = Number(read(`${file}.id`));
    await expect.poll(focusedId, PATIENT).toBe(id);
    return {
      id,
      child,
      typed: () => read(file),
      gets: (text) => expect.poll(() => read(file), PATIENT).toBe(text),
      state: () => property("-id", String(id), "_NET_WM_STATE"),
    };
  }

  return {
    ...desktop,
    ...service,
    desktop,
    instance,
    handled,
    focusedId,
    openXterm,
    path,
    tap: (key) => desktop.key(key, true).then(() => desktop.key(key, false)),
    /** Swipes, and resolves with what came of it. */
    async swipe(place: Place, way = "right") {
      await desktop.mouse.draw(path(place, way));
      return handled();
    },
  };
}
