// The attached terminal, in a project of another machine.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shellAgent } from "../support/instance.js";
import { attachOuter } from "../support/outer-terminal.js";
import { joined } from "./rig.js";

/** It says where it is, and keeps all that it is typed in that folder. */
const keeper = (machine: string) => ({
  agents: [shellAgent("one", `echo "at ${machine} in $(basename "$PWD")."; exec tee -a typed`)],
});

const typedIn = (folder: string): string =>
  existsSync(`${folder}/typed`) ? readFileSync(`${folder}/typed`, "utf8") : "";

async function attached(args: string[] = [], far = keeper("box")) {
  const rig = await joined({ near: keeper("laptop"), far });
  const outer = await attachOuter(rig.near, args, { cwd: rig.near.project, cols: 140 });
  return {
    ...rig,
    outer,
    isIn: (machine: string, project: string) =>
      outer.until(
        () =>
          outer.text().includes(`at ${machine} in ${project}.`) &&
          outer.status().endsWith(machine === "box" ? ` box:${project}` : ` ${project}`),
      ),
    /** The terminal echoes it, and so does the agent. */
    async enter(line: string) {
      outer.type(`${line}\r`);
      await outer.shows(`${line}\n${line}`);
    },
    async open(folder: string) {
      outer.type("\x1dwo");
      await outer.shows("open folder:");
      outer.type(`${folder}\r`);
    },
  };
}

test("it goes there, leaves a link that is cut, and comes back with nothing typed twice", async () => {
  const { near, far, outer, isIn, enter, cut, mend, untilBox } = await attached();
  await isIn("laptop", "app");
  outer.type("\x1d)");
  await isIn("box", "app");
  await enter("first");

  await cut();
  await outer.shows("box is out of reach · Ctrl-] w projects");
  outer.type("into the void\r");
  await outer.shows("keys lost: box is out of reach");
  outer.type("\x1dw");
  await outer.shows("box:app · out of reach");
  outer.type("1");
  await isIn("laptop", "app");
  await enter("meanwhile");

  // A project that is out of reach can be looked at, and fills in by itself.
  await untilBox("unreachable");
  outer.type("\x1dw2");
  await outer.shows("Waiting for box");
  await mend();
  await isIn("box", "app");
  await outer.lacks("out of reach");
  await enter("second");
  await expect
    .poll(() => [near.project, far.project].map(typedIn))
    .toEqual(["meanwhile\n", "first\nsecond\n"]);
});

test("it leaves a link that has gone silent, and the keys left there go nowhere else", async () => {
  const { near, far, outer, network, client, isIn, enter, cut, mend } = await attached([
    "-w",
    "box:app",
  ]);
  await isIn("box", "app");
  await enter("first");
  network.freeze();
  outer.type("unconfirmed\r\x1d)local\r");
  await outer.shows("local\nlocal");
  // Had it waited for the link to be found dead, the keys would have been lost in other words.
  expect(outer.told.raw).toContain("keys lost: box had not confirmed them");
  await cut();
  await mend();
  expect((await client.request("workspace.list", {})).current).toBe(near.project);
  outer.type("\x1d)");
  await isIn("box", "app");
  await enter("second");
  await expect
    .poll(() => [near.project, far.project].map(typedIn))
    .toEqual(["local\n", "first\nsecond\n"]);
});

test("it opens folders there, stays where it was if that fails, and pages, copies and runs", async () => {
  const { near, far, outer, isIn, enter, open } = await attached();
  for (const name of ["api", "web"]) mkdirSync(far.file(name));
  await open("box:~/nowhere");
  await outer.shows("On box:");
  await enter("still here");
  await open("box:~/api");
  await isIn("box", "api");
  await open("../web");
  await isIn("box", "web");
  await near.cli(["restart"]);
  await enter("after a restart");

  outer.type("\x1d/after\r");
  await outer.shows("/after · n N next");
  outer.type("Vy");
  await outer.until(() => outer.told.alerts.includes(`52;c;${btoa("after a restart")}`));
  outer.type("\x07\r");
  await outer.until(() => outer.told.alerts.includes("bell"));
  outer.type("\x1d:run ls -d missing ../web\r");
  await outer.until(
    () =>
      /\.\.\/web.*missing|missing.*\.\.\/web/.test(outer.status()) && /exit/.test(outer.status()),
  );

  const pinned = await attachOuter(near, ["one@box:api"], { cwd: near.project, cols: 140 });
  await pinned.shows("at box in api.");
  expect(pinned.status()).toMatch(/pinned.* box:api$/);
});
