// From another application to the agent that waits, with real terminals and a real notification server.
import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { BUTTON, KEY, line } from "../../bench/desktop/index.js";
import { PATIENT, run } from "../mouse-hook/programs.js";
import { cliPath, scratchFolder, statusAgent } from "../support/instance.js";
import { openOffice } from "./office.js";

const returnKey = 36;

async function twoProjects() {
  const bus = `unix:path=${scratchFolder()}/bus`;
  const office = await openOffice(
    {},
    { agents: ["a", "b"].map(statusAgent), variables: { DBUS_SESSION_BUS_ADDRESS: bus } },
  );
  const { instance, client } = office;
  await instance
    .spawn("dbus-daemon", ["--session", `--address=${bus}`, "--print-address"])
    .stdout.next();
  const [api, web] = ["api", "web"].map((name) => instance.file(name));
  for (const folder of [api, web]) mkdirSync(folder);
  const agentIn = async (workspace, id) =>
    (await client.request("state.get", { workspace })).agents.find((agent) => agent.id === id);
  return {
    ...office,
    ...{ api, web, agentIn },
    async attach(folder, place) {
      const script = `cd ${folder}; exec ${process.execPath} ${cliPath} attach`;
      const terminal = await office.openXterm("Terminal", place, script);
      await expect.poll(async () => (await agentIn(folder, "a")).state, PATIENT).toBe("idle");
      return terminal;
    },
    async block(workspace) {
      await client.request("turn.start", { workspace, agent: "b", prompt: "dialog" });
      await office.stateWhere(({ attention }) =>
        attention.some((one) => one.workspace === workspace),
      );
    },
    /** Types into whichever window has the focus, and returns what the blocked agent made of it. */
    async answer(workspace) {
      for (const key of [KEY.a, returnKey]) await office.tap(key);
      const read = () => client.request("terminal.read", { workspace, agent: "b", format: "text" });
      await expect.poll(async () => (await read()).data, PATIENT).toContain("answered a\n");
    },
  };
}

test("the default stroke takes the only terminal to another project's agent, and the keys go there", async () => {
  const office = await twoProjects();
  const terminal = await office.attach(office.api, "left");
  await office.openXterm("Mail", "right");
  await office.block(office.web);

  await office.mouse.draw([...line([900, 300], [900, 150]), ...line([900, 150], [905, 300])]);
  expect((await office.handled()).message).toBe("→ b in web");
  await expect.poll(office.focusedId, PATIENT).toBe(terminal.id);
  // The window is raised at once, and keys that come before the new screen are dropped.
  const title = () => run(office.desktop, "xprop", ["-id", String(terminal.id), "WM_NAME"]);
  await expect.poll(title, PATIENT).toMatch(/"b .* web/);
  // By this answer, the service has also answered the request that brought that screen.
  await office.client.request("state.get", { workspace: office.web });
  await office.answer(office.web);
  expect((await office.client.request("history.list", { workspace: office.api })).sessions).toEqual(
    [],
  );
});

test("a click on a notification raises the terminal of its project, and it goes when its entry does", async () => {
  const office = await twoProjects();
  const { instance, api, web } = office;
  instance.write("dunstrc", "[urgency_normal]\ntimeout = 0\n");
  instance.spawn("dunst", ["-config", instance.file("dunstrc")]);
  const onBus = (...args) => instance.spawn("gdbus", args);
  await onBus("wait", "--session", "org.freedesktop.Notifications").exited;
  /** A point in the notification, while one is shown. */
  const shownAt = () => {
    const tree = run(office.desktop, "xwininfo", ["-root", "-tree"]);
    const [, id, x, y] = /(0x\w+) "Dunst".*\+(\d+)\+(\d+)$/m.exec(tree) ?? [];
    const isViewable = id && run(office.desktop, "xwininfo", ["-id", id]).includes("IsViewable");
    return isViewable ? [Number(x) + 20, Number(y) + 20] : null;
  };
  const inWeb = await office.attach(web, "left");
  await office.attach(api, "right");
  await office.openXterm("Mail", "right");

  await office.block(web);
  await expect.poll(shownAt, PATIENT).not.toBeNull();
  await office.mouse.click(shownAt(), BUTTON.middle);
  await expect.poll(office.focusedId, PATIENT).toBe(inWeb.id);
  await office.answer(web);
  await expect.poll(shownAt, PATIENT).toBeNull();

  await office.block(api);
  await expect.poll(shownAt, PATIENT).not.toBeNull();
  await office.client.request("agent.close", { workspace: api, agent: "b" });
  await expect.poll(shownAt, PATIENT).toBeNull();
});
