import { existsSync, lstatSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { line } from "../../bench/desktop/index.js";
import { builtinOutlines, directionsOutline, strokeAlong } from "../../src/protocol/outlines.js";
import { openDesktop } from "../support/desktop.js";
import { Instance } from "../support/instance.js";
import { openTerminal } from "../support/terminal.js";

const through = (...corners) => corners.slice(1).flatMap((to, at) => line(corners[at], to, 8));
const zed = (k = 0) => through([200, 200], [420 + k, 205], [205, 400 + k], [430, 395 + k]);
const peak = (k = 0) => through([200, 400], [300 + k, 200], [400, 400 + k]);
const jsonLines = (...paths) =>
  paths.map((path) => JSON.stringify({ points: strokeAlong(path) })).join("\n");

async function withRecorded(options) {
  const instance = new Instance(options);
  instance.write("zed.jsonl", jsonLines(zed(), zed(9), zed(-9)));
  const saved = await instance.json([
    "record",
    "zed",
    "--from",
    "zed.jsonl",
    "--action",
    "agent.next",
  ]);
  expect(saved).toEqual({ name: "zed", samples: 3, bound: true, lookAlike: null });
  return instance;
}
const fileOf = (instance) => readFileSync(instance.file("gestures.json"), "utf8");

describe("from the mouse", () => {
  async function drawSamples(terminal, mouse, paths) {
    for (const [index, path] of paths.entries()) {
      await terminal.shows(`Draw sample ${index + 1} of 3`);
      await mouse.draw(path);
    }
  }

  test("with the service: no action fires meanwhile, an odd sample is redone, and it is live", async () => {
    const { display, mouse } = await openDesktop();
    const instance = new Instance({ env: { DISPLAY: display } });
    const { events, nextEvent } = await instance.serve();
    const terminal = openTerminal(instance, ["record", "zed", "--action", "agent.previous"], {
      rows: 60,
    });

    await drawSamples(terminal, mouse, [zed(), line([200, 300], [600, 300]), zed(9)]);
    await terminal.shows("Sample 2 is unlike the others");
    terminal.type("y");
    await terminal.until(() => terminal.screen.text().split("Draw sample 2").length === 3);
    await mouse.draw(zed(-9));
    expect(await terminal.exited).toBe(0);
    expect(terminal.screen.text()).toMatch(/●[⠁-⣿]+/);

    await mouse.draw(zed(4));
    expect((await nextEvent("gesture.handled")).payload).toMatchObject({
      gesture: "zed",
      outcome: "done",
    });
    const switches = events.items.filter(({ topic }) => topic === "agent.switched");
    expect(switches.map(({ agentId }) => agentId)).toEqual(["three"]);
  });

  test("with no service", async () => {
    const { display, mouse } = await openDesktop();
    const instance = new Instance({ env: { DISPLAY: display } });
    const terminal = openTerminal(instance, ["record", "peak"], { rows: 60 });
    await drawSamples(terminal, mouse, [peak(), peak(9), peak(-9)]);
    expect(await terminal.exited).toBe(0);
    expect(existsSync(instance.file("connection.json"))).toBe(false);
    expect((await instance.json(["recognize", "-"], { input: jsonLines(peak(5)) })).name).toBe(
      "peak",
    );
  });

  test("Ctrl-C saves nothing, and gestures act again", async () => {
    const { display, mouse } = await openDesktop();
    const instance = new Instance({ env: { DISPLAY: display } });
    const { nextEvent } = await instance.serve();
    const terminal = openTerminal(instance, ["record", "zed"], { rows: 60 });
    await drawSamples(terminal, mouse, [zed()]);
    await terminal.shows("Draw sample 2");
    terminal.type("\x03");
    expect(await terminal.exited).toBe(130);
    expect(existsSync(instance.file("gestures.json"))).toBe(false);

    await mouse.draw(line([200, 300], [600, 300]));
    await nextEvent("agent.switched");
  });
});

describe("record --from", () => {
  test("a taken name needs --force, --add adds, and a look-alike is named", async () => {
    const instance = await withRecorded();
    const record = (...args) => instance.cli(["record", ...args, "--from", "zed.jsonl"]);
    const before = fileOf(instance);
    expect(await record("zed")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect((await record("Zed!")).stderr).toContain("cannot name a gesture");
    expect((await record("z2", "--action", "agent.nxet")).stderr).toContain(
      'did you mean "agent.next"',
    );
    expect(fileOf(instance)).toBe(before);

    expect((await record("zed", "--add")).stdout).toContain("with 6 samples");
    expect((await record("zed", "--force")).stdout).toContain("with 3 samples");
    expect((await record("twin")).stderr).toContain('"twin" is very like "zed"');
  });

  test("one bad stroke saves nothing", async () => {
    const instance = new Instance();
    instance.write("bad.jsonl", `${jsonLines(zed())}\n[[0,0,0],[9,9,9]]`);
    const { code, stderr } = await instance.cli(["record", "zed", "--from", "bad.jsonl"]);
    expect([code, stderr]).toEqual([
      1,
      "bad.jsonl:2: The stroke is 13 px long, and a gesture needs 80.",
    ]);
    expect(existsSync(instance.file("gestures.json"))).toBe(false);
  });
});

describe("teaching a built-in", () => {
  const ideal = (name) => builtinOutlines.get(name);
  const namesOf = async (instance, ...paths) => {
    const { stdout } = await instance.cli(["recognize", "-", "--json"], {
      input: jsonLines(...paths),
    });
    return stdout.split("\n").map((text) => JSON.parse(text).name);
  };

  test("record and why --learn add to it, also after a restart, and rm forgets", async () => {
    const instance = new Instance({
      gestures: { cooldownMs: 0, bindings: { circle: "agent.next" } },
    });
    let service = await instance.serve();
    const drawn = async (path) => {
      await service.client.request("stroke.submit", { points: strokeAlong(path) });
      return (await instance.cli(["why"])).stdout;
    };
    const steep = line([500, 500], [300, 330]);
    expect(await drawn(steep)).toContain("Not recognised");
    expect(await instance.cli(["why", "--learn", "swipe-left"])).toMatchObject({
      stdout: 'Saved "swipe-left" with 1 sample. The built-in shape still counts.',
      stderr: "",
    });
    instance.write("zed.jsonl", jsonLines(zed(), zed(9)));
    const record = (...args) => instance.json(["record", "circle", "--from", "zed.jsonl", ...args]);
    expect([await record("--add"), await record(), await record("--force")]).toMatchObject([
      { samples: 2, bound: true },
      { samples: 4 },
      { samples: 2 },
    ]);

    async function expectBothWays() {
      for (const path of [zed(4), ideal("circle")])
        expect(await drawn(path)).toContain("Recognised as circle");
      for (const path of [steep, ideal("swipe-left")])
        expect(await drawn(path)).toContain("Recognised as swipe-left");
    }
    await expectBothWays();
    await instance.cli(["stop"]);
    service = await instance.serve();
    await expectBothWays();
    expect((await instance.cli(["gestures"])).stdout).toContain(
      "circle (built in, taught 2 samples)",
    );

    expect((await instance.cli(["gestures", "rm", "circle"])).stdout).toContain("built-in stays");
    expect(await drawn(zed(4))).toContain("Not recognised");
    expect(await drawn(ideal("circle"))).toContain("Recognised as circle: →");
    expect((await instance.cli(["gestures", "rm", "circle"])).stderr).toContain("is built in");
  });

  test("its own shape is no look-alike, and another built-in's is", async () => {
    const instance = new Instance();
    instance.write("round.jsonl", jsonLines(ideal("circle")));
    const record = (name) => instance.json(["record", name, "--from", "round.jsonl"]);
    expect([await record("circle"), await record("circle"), await record("l-shape")]).toMatchObject(
      [{ lookAlike: null }, { lookAlike: null }, { lookAlike: "circle" }],
    );
  });

  test("imported samples teach it; directions replace it, and need --force", async () => {
    const instance = new Instance();
    const corner = directionsOutline("up-left");
    instance.write("written.json", { gestures: { circle: "up-left" } });
    instance.write("taught.json", { gestures: { circle: [zed().join(" ")] } });
    const load = (...args) => instance.cli(["gestures", "import", ...args]);
    const names = () => namesOf(instance, ideal("circle"), zed(4), corner);

    expect((await load("written.json")).stderr).toContain("is built in");
    await load("taught.json");
    expect(await names()).toEqual(["circle", "circle", null]);
    await load("written.json", "--force");
    expect(await names()).toEqual([null, null, "circle"]);
    instance.write("zed.jsonl", jsonLines(zed()));
    expect((await instance.cli(["record", "circle", "--from", "zed.jsonl"])).stderr).toContain(
      "--force",
    );
  });
});

describe("the library", () => {
  test("rename, bind, unbind and rm keep comments and a symlink, and are live at once", async () => {
    const gestures = '// mine\n{\n  "holdMs": 300 // quicker\n}\n';
    const instance = await withRecorded({ gestures });
    renameSync(instance.file("gestures.json"), instance.file("dotfile.json"));
    symlinkSync("dotfile.json", instance.file("gestures.json"));
    const { nextEvent } = await instance.serve();
    const outcomeOf = async (name) => {
      await instance.cli(["draw", name]);
      return (await nextEvent("gesture.handled")).payload;
    };

    await instance.cli(["gestures", "rename", "zed", "zorro"]);
    expect(await outcomeOf("zorro")).toMatchObject({ gesture: "zorro", action: "agent.next" });
    await instance.cli(["bind", "up-down", "panel.menu"]);
    expect(await outcomeOf("up-down")).toMatchObject({ gesture: "up-down", action: "panel.menu" });
    await instance.cli(["unbind", "swipe-right"]);
    expect(await outcomeOf("swipe-right")).toMatchObject({ outcome: "unbound" });
    expect((await instance.cli(["gestures"])).stdout).toMatch(
      /●.*zorro \(3 samples\)\n.*agent.next/,
    );

    await instance.cli(["gestures", "rm", "zorro"]);
    expect(lstatSync(instance.file("gestures.json")).isSymbolicLink()).toBe(true);
    expect(fileOf(instance)).toBe(`// mine
{
  "holdMs": 300, // quicker
  "gestures": {
  },
  "bindings": {
    "up-down": "panel.menu",
    "swipe-right": null
  }
}
`);
  });

  test("an export works on another machine, and a clash imports nothing", async () => {
    const there = new Instance({ gestures: { bindings: { circle: "agent.next" } } });
    there.write(
      "export.json",
      (await (await withRecorded()).cli(["gestures", "export", "zed"])).stdout,
    );
    expect((await there.cli(["gestures", "import", "export.json"])).code).toBe(0);
    expect((await there.json(["recognize", "-"], { input: jsonLines(zed(3)) })).name).toBe("zed");

    const before = fileOf(there);
    there.write("clash.json", { gestures: { fresh: "up-left", zed: "up-right" } });
    expect((await there.cli(["gestures", "import", "clash.json"])).stderr).toContain(
      '"zed" exists',
    );
    expect(fileOf(there)).toBe(before);
  });

  test("edits made at the same moment are all kept", async () => {
    const instance = new Instance();
    const names = ["up-left", "up-right", "left-up", "left-down"];
    await Promise.all(names.map((name) => instance.cli(["bind", name, "agent.next"])));
    expect(Object.keys(JSON.parse(fileOf(instance)).bindings).sort()).toEqual(names.sort());
  });
});

test("why explains each fate of a stroke, and --learn makes it a sample", async () => {
  const instance = new Instance({
    gestures: { cooldownMs: 60_000, bindings: { "swipe-left": null } },
  });
  const { client } = await instance.serve();
  const why = async (outline) => {
    await client.request("stroke.submit", { points: strokeAlong(outline) });
    return (await instance.cli(["why"])).stdout;
  };
  expect((await instance.cli(["why"])).stderr).toContain("No stroke has been drawn");
  expect(await why(line([0, 0], [30, 0]))).toContain("Too short: 30 px, and a gesture needs 80");
  expect(await why(directionsOutline("left"))).toContain("Recognised as swipe-left: not bound");
  expect(await why(directionsOutline("down-right"))).toContain("l-shape: Sidebar open");
  expect(await why(directionsOutline("down-right"))).toContain("l-shape: cooling down");
  expect(await why(zed())).toMatch(/Not recognised.*threshold of 0\.\d\d.* 0\.\d\d/s);

  expect((await instance.cli(["why", "--learn", "zed"])).stdout).toContain("with 1 sample.");
  expect(await why(zed(5))).toContain("Recognised as zed");
  expect((await client.request("strokes.recent", {})).strokes).toHaveLength(5);
});

test("recognize reports each bad line and goes on", async () => {
  const instance = new Instance();
  const lines = [
    "[]",
    "[[1,1,0]]",
    "[[0,0,0],[NaN,0,9]]",
    "[[0,0,0],[1e999,0,9]]",
    "[[0,0,9],[200,0,0]]",
    JSON.stringify(Array(1_000_000).fill([1, 1, 1])),
    "",
    '{"label":"x","points":[[0,0,0],[99,1,16],[200,0,32]]}',
  ];
  instance.write("strokes.jsonl", Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le"));
  const { code, stdout } = await instance.cli(["recognize", "strokes.jsonl", "--json"]);
  expect(code).toBe(1);
  expect(stdout.split("\n").map((text) => JSON.parse(text))).toMatchObject([
    { line: 1, verdict: "too-short" },
    { line: 2, verdict: "too-short" },
    { line: 3, error: expect.stringContaining("not JSON") },
    { line: 4, error: expect.stringContaining("point 2 is not three finite numbers") },
    { line: 5, error: expect.stringMatching(/time/) },
    { line: 6, error: expect.stringContaining("the limit is 100000") },
    { line: 8, name: "swipe-right" },
  ]);
});
