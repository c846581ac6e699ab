// The commands about gestures speak the protocol, whoever answers.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/protocol/limits.js";
import { directionsOutline, strokeAlong } from "../../src/protocol/outlines.js";
import { Instance } from "../support/instance.js";

const arch = JSON.stringify(strokeAlong(directionsOutline("up-right-down")));
const gestures = '// mine\n{ "backend": "none" }\n';

/** What each command says, and the file that they leave. */
async function transcript(instance) {
  instance.write("arch.jsonl", `${arch}\n${arch}\n`);
  instance.write("short.jsonl", `${arch}\n[[0, 0, 0], [5, 5, 20]]\n`);
  const said = [];
  for (const line of [
    "record arch --from short.jsonl",
    "record arch --from arch.jsonl --action undo --json",
    "bind arch pause --class xterm",
    "gestures disable arch --general",
    "gestures rename arch bow",
    "gestures enable bow --json",
    "unbind bow --class xterm --json",
    `gestures import ${resolve("test/fixtures/import/mouse-actions.json")} --json`,
    "gestures import arch.jsonl --json",
    "gestures export bow",
    "gestures --json",
  ]) {
    said.push(await instance.cli(line.split(" ")));
  }
  return { said, file: readFileSync(instance.file("gestures.json"), "utf8") };
}

test("a running service and none give the same answers and the same file", async () => {
  const served = new Instance({ gestures });
  const { client } = await served.serve();
  const [alone, beside] = await Promise.all([new Instance({ gestures }), served].map(transcript));
  expect(alone.said.map(({ code }) => code)).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]);
  expect(beside).toEqual(alone);
  expect(await client.request("gestures.export", { names: ["bow"] })).toMatchObject({
    bindings: { bow: ["undo"] },
  });
  // The import, which needs the recognizer, was made elsewhere.
  expect(readFileSync(`/proc/${client.connection.pid}/maps`, "utf8")).not.toContain(
    "flickmux.node",
  );
});

test("the list tells of a broken file, though the service goes on with its last good one", async () => {
  const instance = new Instance({ gestures });
  const { client } = await instance.serve();
  instance.write("gestures.json", "{ oops");
  expect((await instance.json(["gestures"])).error.code).toBe("invalid_config");
  expect((await client.request("gestures.list", {})).gestures[0].name).toBe("swipe-right");
});

test("a file too large for a request is imported all the same", async () => {
  const instance = new Instance({ gestures });
  const { client } = await instance.serve();
  instance.write(
    "large.json",
    `{ "bindings": { "circle": "undo" } } //${"x".repeat(limits.frameBytes)}`,
  );
  expect((await instance.cli(["gestures", "import", "large.json"])).code).toBe(0);
  const listed = (await client.request("gestures.list", {})).gestures;
  expect(listed.find(({ name }) => name === "circle").bindings[0].binding.action).toBe("undo");
});
